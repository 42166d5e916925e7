#include "challenges/census/files/witnesses.hpp"

#include <map>
#include <set>

#include "challenges/census/graphs/canonical.hpp"
#include "challenges/census/search/sweep.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

FormatError foreign_witness(const std::filesystem::path& file, const Graph& graph) {
  return FormatError{ErrorCode::wrong_instance, formatted("{}: the witness {} is not one of the instance's graphs",
                                                          file.native(), to_graph6(graph))};
}

Solution from_witnesses(const Sweep& sweep, WitnessFile&& contents, const std::filesystem::path& file) {
  SweepResult result{sweep, std::vector<ChunkRecord>(sweep.chunk_count())};
  for (auto& [graph, colours] : contents.witnesses) {
    const auto rank = sweep.family.rank_of(graph);
    if (!rank || !sweep.ranks.contains(*rank)) throw foreign_witness(file, graph);
    ChunkRecord& record = result.chunks[(*rank - sweep.ranks.first) / sweep.chunk_size];
    record.tally.add(*rank);
    record.witnesses.push_back({*rank, std::move(colours)});
  }
  for (ChunkRecord& record : result.chunks) std::ranges::stable_sort(record.witnesses, {}, &Witness::rank);
  return result;
}

Solution from_witnesses(const ClassSearch& search, WitnessFile&& contents, const std::filesystem::path& /*file*/) {
  return class_list_of(search, std::move(contents.witnesses), /*is_labelled=*/true);
}

Solution from_witnesses(const GraphList& graphs, WitnessFile&& contents, const std::filesystem::path& file) {
  Answers answers(graphs.size());
  std::multimap<Graph, std::size_t> unanswered;
  for (std::size_t index = 0; index < graphs.size(); ++index) {
    answers[index].graph = graphs[index];
    unanswered.emplace(graphs[index], index);
  }
  for (auto& [graph, colours] : contents.witnesses) {
    const auto found = unanswered.lower_bound(graph);
    if (found == unanswered.end() || found->first != graph) throw foreign_witness(file, graph);
    answers[found->second].decision.colouring = std::move(colours);
    unanswered.erase(found);
  }
  return answers;
}

WitnessFile shown_in(const SweepResult& result) {
  const Family& family = result.sweep.family;
  WitnessFile shown{{family.vertices, family.edges()}};
  for (const ChunkRecord& record : result.chunks)
    for (const Witness& witness : record.witnesses)
      shown.witnesses.push_back({family.graph_at(witness.rank), witness.colours});
  return shown;
}

WitnessFile shown_in(const ClassList& list) { return {{list.vertices, list.edges}, list.graphs}; }

WitnessFile shown_in(const Answers& answers) {
  WitnessFile shown{{.vertices = 1}};
  for (const auto& [graph, decision] : answers) {
    if (shown.witnesses.empty()) shown.size = {graph.vertices, graph.edge_count()};
    if (decision.colouring) shown.witnesses.push_back({graph, *decision.colouring});
  }
  return shown;
}

WitnessFile counted_in(SweepResult result, const Context& context) {
  Word128 total = 0;
  for (const ChunkRecord& record : result.chunks) total += record.tally.count;
  require_witnesses_fit({result.sweep.family.vertices, result.sweep.family.edges()}, total);
  result.sweep.every_witness = true;
  context.threads.run(result.chunks.size(), [&](std::size_t chunk) {
    ChunkRecord& record = result.chunks[chunk];
    if (record.witnesses.size() == record.tally.count) return;
    context.progress.update("listing witnesses",
                            static_cast<double>(chunk) / static_cast<double>(result.chunks.size()));
    record = count_chunk(result.sweep, chunk);
    colour_witnesses(result.sweep.family, record);
  });
  return shown_in(result);
}

ColouredGraph with_swapped(const ColouredGraph& original, int a, int b) {
  const auto moved = [a, b](int vertex) { return vertex == a ? b : vertex == b ? a : vertex; };
  ColouredGraph swapped{{.vertices = original.graph.vertices}, original.colours};
  std::array<std::uint8_t, pairs_of(max_vertices)> colour_by_bit{};
  auto colour = original.colours.begin();
  for (const Edge edge : edges_of(original.graph)) {
    const Edge image{std::min(moved(edge.u), moved(edge.v)), std::max(moved(edge.u), moved(edge.v))};
    swapped.graph.add(image);
    colour_by_bit[image.bit()] = *colour++;
  }
  std::ranges::transform(edges_of(swapped.graph), swapped.colours.begin(),
                         [&](Edge edge) { return colour_by_bit[edge.bit()]; });
  return swapped;
}

/// Lists every labelling of a graph, by repeatedly swapping adjacent labels.
std::vector<ColouredGraph> labellings_of(const ColouredGraph& member) {
  std::vector<ColouredGraph> all{member};
  std::set<Word128> seen{member.graph.edges};
  for (std::size_t next = 0; next < all.size(); ++next)
    for (int vertex = 1; vertex < member.graph.vertices; ++vertex)
      if (ColouredGraph swapped = with_swapped(all[next], vertex - 1, vertex); seen.insert(swapped.graph.edges).second)
        all.push_back(std::move(swapped));
  return all;
}

WitnessFile counted_in(const ClassList& list, const Context& context) {
  if (list.is_labelled) return shown_in(list);
  Word128 total = 0;
  for (const ColouredGraph& member : list.graphs) total += canonical(member.graph).labellings;
  require_witnesses_fit({list.vertices, list.edges}, total);
  std::vector<std::vector<ColouredGraph>> orbits(list.graphs.size());
  context.threads.run(orbits.size(), [&](std::size_t index) { orbits[index] = labellings_of(list.graphs[index]); });

  const Family family = Family::whole(list.vertices, list.edges);
  ChunkRecord record;
  for (std::vector<ColouredGraph>& orbit : orbits)
    for (auto& [graph, colours] : std::exchange(orbit, {}))
      record.witnesses.push_back({family.rank_of(graph).value(), std::move(colours)});
  std::ranges::sort(record.witnesses, {}, &Witness::rank);
  SweepResult by_rank{{family}};
  by_rank.chunks.push_back(std::move(record));
  return shown_in(by_rank);
}

WitnessFile counted_in(const Answers& answers, const Context& /*context*/) { return shown_in(answers); }

/// Estimates from a sample how many graphs a long sweep will count, with a wide margin, so that it is almost surely too
/// low.
std::uint64_t surely_colourable(const Sweep& sweep) {
  constexpr int trials = 256;
  constexpr int fewest_hits = 16;
  constexpr int margin = 4;
  if (sweep.ranks.count <= max_listed) return 0;
  Random random{0};
  int hits = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Graph graph = sweep.family.graph_at(sweep.ranks.first + random.next() % sweep.ranks.count);
    hits += is_colourable(graph, graph.vertices) ? 1 : 0;
  }
  return hits < fewest_hits ? 0 : sweep.ranks.count / trials * hits / margin;
}

void foresee_for(const Sweep& sweep) {
  const GraphSize size{sweep.family.vertices, sweep.family.edges()};
  require_witnesses_fit(size, 0);  // Check the size first, as sampling large graphs is slow.
  require_witnesses_fit(size, surely_colourable(sweep));
}

void foresee_for(const ClassSearch& search) { require_witnesses_fit({.vertices = search.vertices}, 0); }

void foresee_for(const GraphList& graphs) {
  if (graphs.empty()) return;
  const GraphSize size{graphs[0].vertices, graphs[0].edge_count()};
  require_witnesses_fit(size, 0);
  for (const Graph& graph : graphs) require_size(graph, size);
}

}  // namespace

Solution solution_from_witnesses(const Instance& instance, const std::filesystem::path& file) {
  return std::visit([&](const auto& kind) { return from_witnesses(kind, read_witness_file(file), file); }, instance);
}

std::vector<ColouredGraph> witnesses_shown(const Solution& solution) {
  return std::visit([](const auto& kind) { return shown_in(kind); }, solution).witnesses;
}

WitnessFile witnesses_counted(const Solution& solution, const Context& context) {
  return std::visit([&](const auto& kind) { return counted_in(kind, context); }, solution);
}

void check_witness_file_fits(const Instance& instance) {
  std::visit([](const auto& kind) { foresee_for(kind); }, instance);
}

}  // namespace seedjudge::census
