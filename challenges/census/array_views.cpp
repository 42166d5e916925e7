#include <algorithm>

#include "challenges/arrays.hpp"
#include "challenges/census/challenge.hpp"
#include "common/text/format.hpp"

// A row has a byte for each pair of vertices, by edge index.
namespace seedjudge::census {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Row = std::span<const std::uint8_t>;

constexpr std::uint8_t absent_edge = 255;

/// The graph whose edges are the pairs that do not have the value `absent`.
Graph graph_in_row(int vertices, Row row, std::uint8_t absent) {
  Graph graph{vertices};
  for (std::size_t index = 0; index < row.size(); ++index)
    if (row[index] != absent) graph.add(pairs_by_index(vertices)[index]);
  return graph;
}

Colouring colours_in_row(const Graph& graph, Row row) {
  Colouring colours;
  for (std::size_t index = 0; index < row.size(); ++index)
    if (const Edge edge = pairs_by_index(graph.vertices)[index]; graph.joins(edge.u, edge.v))
      colours.push_back(row[index]);
  return colours;
}

std::vector<Edge> clique_in_row(int vertices, Row row) {
  std::vector<std::pair<std::uint8_t, std::size_t>> numbered;
  for (std::size_t index = 0; index < row.size(); ++index)
    if (row[index] != 0) numbered.emplace_back(row[index], index);
  std::ranges::sort(numbered);
  std::vector<Edge> clique(numbered.size());
  std::ranges::transform(numbered, clique.begin(), [&](auto edge) { return pairs_by_index(vertices)[edge.second]; });
  return clique;
}

void append_row(Bytes& rows, const Graph& graph, const Colouring& colours) {
  if (std::ssize(colours) != graph.edge_count())
    throw_malformed_answer(formatted("a graph of {} edges has {} colours", graph.edge_count(), colours.size()));
  auto next = colours.begin();
  for (const Edge edge : pairs_by_index(graph.vertices))
    rows.push_back(graph.joins(edge.u, edge.v) ? *next++ : absent_edge);
}

InstanceView view_of(const Sweep& sweep) {
  Arrays data{{{"vertices", sweep.family.vertices},
               {"picks", sweep.family.picks},
               {"first_rank", sweep.ranks.first},
               {"rank_count", sweep.ranks.count},
               {"chunk_size", sweep.chunk_size},
               {"every_witness", sweep.every_witness}}};
  data.add("forced", sweep.family.forced);
  data.add("free", sweep.family.free);
  const std::uint64_t witnesses = std::min(sweep.ranks.count, max_listed);
  return {data,
          {{"counts", Element::u64, sweep.chunk_count()},
           {"digests", Element::u64, sweep.chunk_count()},
           {"ranks", Element::u64, witnesses},
           {"colours", Element::u8, witnesses * pairs_of(sweep.family.vertices)}}};
}

InstanceView view_of(const ClassSearch& search) {
  return {{{{"vertices", search.vertices},
            {"edges", search.edges.value_or(-1)},
            {"least_edges", search.least_edges.value_or(-1)},
            {"first_unit", search.first_unit},
            {"end_unit", search.end_unit}}},
          {{"colours", Element::u8, max_listed * pairs_of(search.vertices)}, {"labelled", Element::u8, 1}}};
}

InstanceView view_of(const GraphList& graphs) {
  std::vector<int> vertices;
  Bytes edges;
  for (const Graph& graph : graphs) {
    vertices.push_back(graph.vertices);
    for (const Edge edge : pairs_by_index(graph.vertices)) edges.push_back(graph.joins(edge.u, edge.v) ? 1 : 0);
  }
  InstanceView view{.answer = {{"colourable", Element::u8, graphs.size()}, {"colours", Element::u8, edges.size()}}};
  view.data.add("vertices", std::move(vertices));
  view.data.add("edges", std::move(edges));
  return view;
}

Solution solution_in(const Arrays& answer, const Sweep& sweep) {
  const std::size_t width = pairs_of(sweep.family.vertices);
  const auto counts = answer.integers<std::uint64_t>("counts", sweep.chunk_count());
  const auto digests = answer.integers<std::uint64_t>("digests", sweep.chunk_count());
  const auto ranks = answer.integers<std::uint64_t>("ranks");
  const auto colours = answer.integers<std::uint8_t>("colours", ranks.size() * width);
  SweepResult result{sweep, std::vector<ChunkRecord>(counts.size())};
  for (std::size_t chunk = 0; chunk < counts.size(); ++chunk)
    result.chunks[chunk].tally = {counts[chunk], digests[chunk]};
  for (std::size_t at = 0; at < ranks.size(); ++at) {
    if (!sweep.ranks.contains(ranks[at]))
      throw_malformed_answer(formatted("ranks[{}] is {}; the ranks are {} to {}", at, ranks[at], sweep.ranks.first,
                                       sweep.ranks.end() - 1));
    result.chunks[(ranks[at] - sweep.ranks.first) / sweep.chunk_size].witnesses.push_back(
        {ranks[at], colours_in_row(sweep.family.graph_at(ranks[at]), colours.subspan(at * width, width))});
  }
  return result;
}

Solution solution_in(const Arrays& answer, const ClassSearch& search) {
  const std::size_t width = pairs_of(search.vertices);
  const auto colours = answer.integers<std::uint8_t>("colours");
  // A single vertex has one graph, whose row is empty.
  const std::size_t rows = width == 0 ? 1 : colours.size() / width;
  if (rows * width != colours.size())
    throw_malformed_answer(formatted("'colours' has {} elements, which are not rows of {}", colours.size(), width));
  std::vector<ColouredGraph> graphs;
  for (std::size_t at = 0; at < rows; ++at) {
    const Row row = colours.subspan(at * width, width);
    const Graph graph = graph_in_row(search.vertices, row, absent_edge);
    graphs.push_back({graph, colours_in_row(graph, row)});
  }
  const bool is_labelled = answer.has("labelled") && answer.integers<std::uint8_t>("labelled", 1)[0] != 0;
  return class_list_of(search, std::move(graphs), is_labelled);
}

Solution solution_in(const Arrays& answer, const GraphList& graphs) {
  std::size_t pairs = 0;
  for (const Graph& graph : graphs) pairs += pairs_of(graph.vertices);
  const auto colourable = answer.integers<std::uint8_t>("colourable", graphs.size());
  const auto colours = answer.integers<std::uint8_t>("colours", pairs);
  Answers answers;
  Row rest = colours;
  for (const Graph& graph : graphs) {
    const Row row = rest.first(pairs_of(graph.vertices));
    rest = rest.subspan(row.size());
    answers.push_back({graph, colourable[answers.size()] != 0 ? Decision{colours_in_row(graph, row)}
                                                              : Decision{{}, clique_in_row(graph.vertices, row)}});
  }
  return answers;
}

Arrays answer_of(const SweepResult& result) {
  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> digests;
  std::vector<std::uint64_t> ranks;
  Bytes colours;
  for (const ChunkRecord& chunk : result.chunks) {
    counts.push_back(chunk.tally.count);
    digests.push_back(chunk.tally.digest);
    for (const Witness& witness : chunk.witnesses) {
      ranks.push_back(witness.rank);
      append_row(colours, result.sweep.family.graph_at(witness.rank), witness.colours);
    }
  }
  Arrays answer;
  answer.add("counts", std::move(counts));
  answer.add("digests", std::move(digests));
  answer.add("ranks", std::move(ranks));
  answer.add("colours", std::move(colours));
  return answer;
}

Arrays answer_of(const ClassList& list) {
  Bytes colours;
  for (const ColouredGraph& member : list.graphs) append_row(colours, member.graph, member.colours);
  Arrays answer;
  answer.add("colours", std::move(colours));
  answer.add("labelled", Bytes{list.is_labelled});
  return answer;
}

Arrays answer_of(const Answers& answers) {
  Bytes colourable;
  Bytes colours;
  for (const auto& [graph, decision] : answers) {
    colourable.push_back(decision.colouring ? 1 : 0);
    if (decision.colouring) {
      append_row(colours, graph, *decision.colouring);
      continue;
    }
    for (const Edge edge : pairs_by_index(graph.vertices)) {
      const auto place = std::ranges::find(decision.clique, edge);
      colours.push_back(place == decision.clique.end() ? 0 : place - decision.clique.begin() + 1);
    }
  }
  Arrays answer;
  answer.add("colourable", std::move(colourable));
  answer.add("colours", std::move(colours));
  return answer;
}

Instance instance_in(const Arrays& data) {
  const auto small = [&](std::string_view name) { return static_cast<int>(data.parameter(name)); };
  const auto large = [&](std::string_view name) { return static_cast<std::uint64_t>(data.parameter(name)); };
  const auto given = [&](std::string_view name) { return small(name) < 0 ? std::nullopt : std::optional{small(name)}; };
  if (small("task") == 0)
    return Sweep{{small("vertices"), data.copy_of<int>("forced"), data.copy_of<int>("free"), small("picks")},
                 {large("first_rank"), large("rank_count")},
                 large("chunk_size"),
                 small("every_witness") != 0};
  if (small("task") == 1)
    return ClassSearch{small("vertices"), given("edges"), given("least_edges"),
                       static_cast<std::uint32_t>(small("first_unit")), static_cast<std::uint32_t>(small("end_unit"))};
  GraphList graphs;
  const auto edges = data["edges"].as<std::uint8_t>();
  Row rest = edges;
  for (const int vertices : data["vertices"].as<int>()) {
    graphs.push_back(graph_in_row(vertices, rest.first(pairs_of(vertices)), 0));
    rest = rest.subspan(pairs_of(vertices));
  }
  return graphs;
}

class Views final : public ArrayViews {
 public:
  [[nodiscard]] InstanceView view(const AnyInstance& instance) const override {
    InstanceView view = std::visit([](const auto& kind) { return view_of(kind); }, instance.as<Instance>());
    view.data.parameters.emplace_back("task", instance.as<Instance>().index());
    return view;
  }

  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override {
    return AnySolution::holding(
        std::visit([&](const auto& kind) { return solution_in(answer, kind); }, instance.as<Instance>()));
  }

  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override {
    return AnyInstance::holding(instance_in(data));
  }

  [[nodiscard]] Arrays to_answer(const AnyInstance& /*instance*/, const AnySolution& solution) const override {
    return std::visit([](const auto& kind) { return answer_of(kind); }, solution.as<Solution>());
  }

  [[nodiscard]] std::optional<AnyInstance> warm_up(const AnyInstance& any, const Seed& seed,
                                                   const Context& /*context*/) const override {
    const auto& instance = any.as<Instance>();
    Random random{seed.word(0)};
    if (std::holds_alternative<GraphList>(instance))
      return AnyInstance::holding(Instance{GraphList{random_graph(6, 8, random), random_graph(6, 14, random)}});
    const char* track = std::holds_alternative<Sweep>(instance) ? "n=7,f=8,m=8,j=4" : "n=4";
    return AnyInstance::holding(instance_of(Settings::parse(track), seed));
  }
};

}  // namespace

const ArrayViews& Census::array_views() {
  static const Views views;
  return views;
}

}  // namespace seedjudge::census
