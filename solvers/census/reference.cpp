#include "solvers/census/reference.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "challenges/census/graphs/canonical.hpp"
#include "solvers/census/listing_limit.hpp"
#include "solvers/census/tasks.hpp"

namespace seedjudge::census {
namespace {

class Backtracker {
 public:
  Backtracker(const Graph& graph, int colours, Progress& progress) : colours_{colours}, progress_{progress} {
    const std::vector<Edge> edges = edges_of(graph);
    const int n = graph.vertices;
    std::vector<int> number(n * n, none);
    for (std::size_t index = 0; index < edges.size(); ++index)
      number[edges[index].u * n + edges[index].v] = number[edges[index].v * n + edges[index].u] = index;
    conflicts_.resize(edges.size());
    for (std::size_t index = 0; index < edges.size(); ++index) {
      const auto [a, b] = edges[index];
      std::vector<bool> met(edges.size());
      for (int c = 0; c < n; ++c)
        for (int d = 0; d < n; ++d) {
          const std::array path{number[b * n + c], number[c * n + d], number[d * n + a]};
          if (c == a || d == b || std::ranges::count(path, none) > 0) continue;
          for (const int other : path) met[other] = true;
        }
      for (std::size_t other = 0; other < edges.size(); ++other)
        if (met[other]) conflicts_[index].push_back(other);
    }
    colour_of_.assign(edges.size(), none);
  }

  /// The colours beyond the first `used` are interchangeable, so only one of them is tried.
  bool extend(int used) {
    progress_.heartbeat();
    int next = none;
    unsigned next_barred = 0;
    std::pair<int, std::size_t> urgency{-1, 0};
    for (std::size_t edge = 0; edge < conflicts_.size(); ++edge) {
      if (colour_of_[edge] != none) continue;
      unsigned barred = 0;
      for (const int other : conflicts_[edge])
        if (colour_of_[other] != none) barred |= 1U << colour_of_[other];
      if (const std::pair own{std::popcount(barred), conflicts_[edge].size()}; own > urgency)
        std::tie(next, next_barred, urgency) = std::tuple{edge, barred, own};
    }
    if (next == none) return true;
    for (int colour = 0; colour < std::min(used + 1, colours_); ++colour) {
      colour_of_[next] = colour;
      if ((next_barred >> colour & 1) == 0 && extend(std::max(used, colour + 1))) return true;
    }
    colour_of_[next] = none;
    return false;
  }

  [[nodiscard]] Colouring colouring() const { return {colour_of_.begin(), colour_of_.end()}; }

 private:
  static constexpr int none = -1;

  int colours_;
  Progress& progress_;
  std::vector<std::vector<int>> conflicts_;
  std::vector<int> colour_of_;
};

Solution solve_kind_plainly(const Sweep& sweep, const Context& context) {
  SweepResult result{sweep, std::vector<ChunkRecord>(sweep.chunk_count())};
  ListingLimit limit;
  Tasks{result.chunks.size(), "sweeping", context}.run([&](std::size_t chunk) {
    ChunkRecord& record = result.chunks[chunk];
    for (std::uint64_t rank = sweep.chunk(chunk).first; rank < sweep.chunk(chunk).end(); ++rank)
      if (auto colours = colour_plainly(sweep.family.graph_at(rank), sweep.family.vertices, context.progress)) {
        if (sweep.every_witness || record.tally.count == 0) record.witnesses.push_back({rank, std::move(*colours)});
        record.tally.add(rank);
      }
    limit.add(record.witnesses.size());
  });
  return result;
}

/// Returns the colourable classes with `vertices` vertices and at least `least_edges` edges. It recurses on one vertex
/// fewer, because deleting a vertex of least degree removes no more edges than the mean degree.
std::vector<ColouredGraph> classes_with(int vertices, int least_edges, int colours, const Context& context) {
  if (vertices == 1)
    return least_edges > 0 ? std::vector<ColouredGraph>{} : std::vector<ColouredGraph>{{{.vertices = 1}}};
  std::set<Graph> forms;
  const auto report = [&] { context.progress.update("searching", static_cast<double>(vertices - 1) / colours); };
  for (const ColouredGraph& parent :
       classes_with(vertices - 1, least_edges - 2 * least_edges / vertices, colours, context)) {
    report();
    for (unsigned neighbours = 0; neighbours < 1U << (vertices - 1); ++neighbours) {
      const Graph child{vertices, parent.graph.edges | Word128{neighbours} << pairs_of(vertices - 1)};
      if (child.edge_count() >= least_edges && std::popcount(neighbours) * vertices <= 2 * child.edge_count())
        forms.insert(canonical(child).form);
    }
  }
  std::vector<ColouredGraph> classes;
  for (const Graph& form : forms) {
    report();
    if (auto colouring = colour_plainly(form, colours, context.progress))
      classes.push_back({form, std::move(*colouring)});
  }
  return classes;
}

Solution solve_kind_plainly(const ClassSearch& search, const Context& context) {
  const Goal goal = search.goal(context.progress);
  ClassList list{goal.vertices, goal.least_edges,
                 classes_with(goal.vertices, goal.least_edges, goal.vertices, context)};
  std::erase_if(list.graphs, [&](const ColouredGraph& one) {
    const std::uint32_t unit = unit_of(one.graph);
    return one.graph.edge_count() > goal.most_edges || unit < search.first_unit || unit >= search.end_unit;
  });
  for (const ColouredGraph& one : list.graphs) list.edges = std::max(list.edges, one.graph.edge_count());
  std::erase_if(list.graphs, [&](const ColouredGraph& one) { return one.graph.edge_count() < list.edges; });
  return list;
}

Solution solve_kind_plainly(const GraphList& graphs, const Context& context) {
  Answers answers(graphs.size());
  Tasks{graphs.size(), "deciding", context}.run([&](std::size_t index) {
    answers[index] = {graphs[index], {colour_plainly(graphs[index], graphs[index].vertices, context.progress)}};
  });
  return answers;
}

}  // namespace

std::optional<Colouring> colour_plainly(const Graph& graph, int colours, Progress& progress) {
  Backtracker backtracker{graph, colours, progress};
  if (!backtracker.extend(0)) return std::nullopt;
  return backtracker.colouring();
}

Solution solve_plainly(const Instance& instance, const Context& context) {
  return std::visit([&](const auto& kind) { return solve_kind_plainly(kind, context); }, instance);
}

}  // namespace seedjudge::census
