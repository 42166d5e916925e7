#include "challenges/census/search/extension.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <mutex>
#include <set>

#include "challenges/census/graphs/canonical.hpp"
#include "challenges/census/search/decide.hpp"
#include "common/random.hpp"

namespace seedjudge::census {
namespace {

using Vertices = std::uint32_t;

/// The neighbours of each vertex.
class Adjacency {
 public:
  explicit Adjacency(const Graph& graph) {
    for (int v = 0; v < graph.vertices; ++v) add_vertex(static_cast<Vertices>(graph.edges >> pairs_of(v)) % (1U << v));
  }

  void add_vertex(Vertices neighbours) {
    for (neighbours_[size_] = neighbours; neighbours != 0; ++degrees_[size_]) {
      const int other = take_highest(neighbours);
      neighbours_[other] |= only<Vertices>(size_);
      ++degrees_[other];
    }
    ++size_;
  }

  [[nodiscard]] SEEDJUDGE_INLINED int least_degree() const {
    return *std::min_element(degrees_.begin(), degrees_.begin() + size_);
  }
  [[nodiscard]] SEEDJUDGE_INLINED Vertices of_degree(int degree) const {
    Vertices found = 0;
    for (int v = 0; v < size_; ++v) found |= degrees_[v] == degree ? only<Vertices>(v) : 0;
    return found;
  }

  /// The vertices among which the one to delete is chosen: those of least degree that lie on the fewest 4-cycles. That
  /// leaves the parent least likely to be colourable, so most uncolourable graphs are never reached.
  SEEDJUDGE_BIT_INSTRUCTIONS Vertices weakest() const {
    Vertices best = 0;
    int fewest = std::numeric_limits<int>::max();
    for (Vertices left = of_degree(least_degree()); left != 0;) {
      const int v = take_highest(left);
      const int cycles = cycles_through(v);
      if (cycles < fewest) best = 0;
      if (cycles <= fewest) best |= only<Vertices>(v);
      fewest = std::min(fewest, cycles);
    }
    return best;
  }

 private:
  [[nodiscard]] SEEDJUDGE_INLINED int cycles_through(int v) const {
    int cycles = 0;
    for (int other = 0; other < size_; ++other)
      if (other != v) cycles += pairs_of(size_of<Vertices>(neighbours_[v] & neighbours_[other]));
    return cycles;
  }

  std::array<std::uint16_t, max_vertices> neighbours_{};
  std::array<std::uint8_t, max_vertices> degrees_{};
  int size_ = 0;
};

/// The neighbourhoods of a new vertex that are known to make the graph uncolourable. Adding a set also adds all its
/// supersets.
class RefutedNeighbourhoods {
 public:
  explicit RefutedNeighbourhoods(int vertices) : words_((std::size_t{1} << vertices) / 64 + 1) {}

  [[nodiscard]] bool contains(Vertices set) const { return has(words_[set / 64], set % 64); }
  void add(Vertices set) {
    std::uint64_t supersets = 0;
    for (Vertices low = set % 64; low < 64; low = (low + 1) | set % 64) supersets |= only<std::uint64_t>(low);
    for (Vertices high = set / 64; high < words_.size(); high = (high + 1) | set / 64) words_[high] |= supersets;
  }

 private:
  std::vector<std::uint64_t> words_;
};

Graph with_vertex(const Graph& graph, Vertices neighbours) {
  return {graph.vertices + 1, graph.edges | Word128{neighbours} << pairs_of(graph.vertices)};
}

Graph without_vertex(const Graph& graph, int vertex) {
  Graph rest{.vertices = graph.vertices - 1};
  for (const Edge edge : edges_of(graph))
    if (edge.u != vertex && edge.v != vertex) rest.add({edge.u - (edge.u > vertex), edge.v - (edge.v > vertex)});
  return rest;
}

/// Breaks the tie among the `weakest` vertices by taking the one that comes last in the canonical form.
int vertex_to_delete(const Canonical& labelling, Vertices weakest) {
  int place = labelling.form.vertices - 1;
  while (!has(weakest, labelling.origin[place])) --place;
  return labelling.origin[place];
}

/// An upper bound on the edges of a graph's descendants. Each new vertex has the least degree in its graph, so its
/// degree is at most the previous least degree plus one, and at most the mean degree.
int most_edges_at(int last_vertices, int vertices, int edges, int least_degree) {
  for (; vertices < last_vertices; ++vertices) {
    least_degree = std::min(least_degree + 1, vertices > 1 ? 2 * edges / (vertices - 1) : 1);
    edges += least_degree;
  }
  return edges;
}

/// Calls `visit` with each subset of `pool` that has `size` members, joined to `chosen`.
template <class Visit>
void for_each_subset(Vertices chosen, Vertices pool, int size, const Visit& visit) {
  if (size == 0) return visit(chosen);
  for (int spare = size_of(pool) - size; spare >= 0; --spare) {
    const Vertices member = pool & -pool;
    pool ^= member;
    for_each_subset(chosen | member, pool, size - 1, visit);
  }
}

/// Calls visit(child, its weakest vertices) for each way to add a weakest vertex of this degree, unless the child is
/// refuted by a clique.
template <class Visit>
void for_each_extension(const Graph& parent, int degree, int colours, const Visit& visit) {
  const Adjacency adjacency{parent};
  const Vertices needy = adjacency.of_degree(degree - 1);
  if (degree < size_of(needy) || degree > adjacency.least_degree() + 1) return;
  RefutedNeighbourhoods refuted{parent.vertices};
  for_each_subset(needy, all_below<Vertices>(parent.vertices) ^ needy, degree - size_of(needy), [&](Vertices set) {
    if (refuted.contains(set)) return;
    Adjacency grown = adjacency;
    grown.add_vertex(set);
    const Vertices weakest = grown.weakest();
    if (!has(weakest, parent.vertices)) return;
    if (const Graph child = with_vertex(parent, set); !is_refuted_by(Bound::clique, child, colours))
      return visit(child, weakest);
    // Shrink the set while it stays refuted, because a smaller set rules out more supersets.
    for (Vertices left = set ^ needy; left != 0;) {
      const Vertices smaller = set ^ only<Vertices>(take_highest(left));
      if (is_refuted_by(Bound::clique, with_vertex(parent, smaller), colours)) set = smaller;
    }
    refuted.add(set);
  });
}

/// Returns up to `width` colourable children of `parents` that have `edges` edges, preferring those with fewer
/// conflicts.
std::vector<Graph> loosest_children(const std::vector<Graph>& parents, int edges, int colours, std::size_t width,
                                    Progress& progress) {
  constexpr std::size_t tried_for_each_kept = 8;
  std::vector<std::pair<int, Graph>> candidates;
  for (const Graph& parent : parents) {
    progress.heartbeat();
    for_each_extension(parent, edges - parent.edge_count(), colours, [&](const Graph& child, Vertices /*weakest*/) {
      candidates.emplace_back(count_conflicts(child), child);
    });
  }
  std::ranges::sort(candidates, std::less{});
  std::vector<Graph> kept;
  std::set<Graph> seen;
  for (const auto& [conflicts, child] : candidates) {
    progress.heartbeat();
    const Graph form = canonical(child).form;
    if (seen.insert(form).second && !is_refuted_by(Bound::weights, form, colours) &&
        is_colourable(form, colours, progress))
      kept.push_back(form);
    if (kept.size() == width || seen.size() == tried_for_each_kept * width) break;
  }
  return kept;
}

/// The size of the ancestors that decide a graph's unit. It is a part of the format, as shards are ranges of units.
int root_vertices(int vertices) {
  constexpr int levels_below = 3;
  constexpr int most = 9;
  return std::clamp(vertices - levels_below, 1, most);
}

std::uint32_t unit_of_root(const Graph& form) { return mix64(static_cast<std::uint64_t>(form.edges)) % unit_count; }

}  // namespace

std::vector<Graph> children_of(const Graph& parent, const Goal& goal, Progress& progress) {
  progress.heartbeat();
  std::vector<Graph> children;
  const auto keep_if_canonical = [&](const Graph& child, Vertices weakest) {
    const Canonical labelling = canonical(child);
    if (labelling.orbit[vertex_to_delete(labelling, weakest)] == labelling.orbit[parent.vertices])
      children.push_back(labelling.form);
  };
  for (int degree = 0, edges = parent.edge_count(); degree <= parent.vertices && edges <= goal.most_edges;
       ++degree, ++edges)
    if (most_edges_at(goal.vertices, parent.vertices + 1, edges, degree) >= goal.least_edges)
      for_each_extension(parent, degree, goal.vertices, keep_if_canonical);
  std::ranges::sort(children, std::less{});
  children.erase(std::unique(children.begin(), children.end()), children.end());
  std::erase_if(children, [&](const Graph& child) {
    progress.heartbeat();
    return is_refuted_by(Bound::weights, child, goal.vertices);
  });
  return children;
}

std::vector<Graph> children_of(const std::vector<Graph>& parents, const Goal& goal, const Context& context) {
  std::vector<std::vector<Graph>> families(parents.size());
  context.threads.run(parents.size(), [&](std::size_t parent) {
    families[parent] = children_of(parents[parent], goal, context.progress);
  });
  std::vector<Graph> children;
  for (const auto& family : families) children.insert(children.end(), family.begin(), family.end());
  return children;
}

std::uint32_t unit_of(const Graph& graph) {
  Graph ancestor = graph;
  while (ancestor.vertices > root_vertices(graph.vertices))
    ancestor = without_vertex(ancestor, vertex_to_delete(canonical(ancestor), Adjacency{ancestor}.weakest()));
  return unit_of_root(canonical(ancestor).form);
}

std::vector<std::vector<Graph>> roots_by_unit(const Goal& goal, const Context& context) {
  std::vector<Graph> level{{.vertices = 1}};
  for (int vertices = 1; vertices < root_vertices(goal.vertices); ++vertices) level = children_of(level, goal, context);
  std::vector<std::vector<Graph>> units(unit_count);
  for (const Graph& root : level) units[unit_of_root(root)].push_back(root);
  return units;
}

bool explore(const Graph& root, const std::function<Goal()>& goal, const std::function<bool(const Graph&)>& found,
             Progress& progress) {
  const Goal now = goal();
  if (root.vertices == now.vertices) return root.edge_count() < now.least_edges || found(root);
  return std::ranges::all_of(children_of(root, now, progress),
                             [&](const Graph& child) { return explore(child, goal, found, progress); });
}

int edges_within_reach(int vertices, Progress& progress) {
  static std::mutex mutex;
  static std::map<int, int> known;
  const std::lock_guard lock{mutex};
  if (known.contains(vertices)) return known[vertices];

  // The beam keeps `width` graphs for each of the `edge_counts` highest numbers of edges.
  constexpr int edge_counts = 3;
  constexpr std::size_t width = 10;
  std::vector<Graph> beam{{.vertices = 1}};
  for (int level = 1; level < vertices; ++level) {
    const std::vector<Graph> parents = std::exchange(beam, {});
    for (int edges = parents.front().edge_count() + level, counts = 0; edges >= 0 && counts < edge_counts; --edges) {
      const std::vector<Graph> children = loosest_children(parents, edges, vertices, width, progress);
      beam.insert(beam.end(), children.begin(), children.end());
      counts += children.empty() ? 0 : 1;
    }
  }
  return known[vertices] = beam.front().edge_count();
}

}  // namespace seedjudge::census
