#include "challenges/census/search/decide.hpp"

#include <array>
#include <set>
#include <span>

#include "challenges/census/colouring_steps.hpp"
#include "challenges/census/conflicts.hpp"
#include "challenges/census/search/class_weights.hpp"

namespace seedjudge::census {
namespace {

struct Ends {
  std::uint8_t u;
  std::uint8_t v;
};

constexpr auto ends_by_bit = [] {
  std::array<Ends, pairs_of(max_vertices)> ends{};
  for (std::uint8_t v = 0; v < max_vertices; ++v)
    for (std::uint8_t u = 0; u < v; ++u) ends[Edge{u, v}.bit()] = {u, v};
  return ends;
}();

template <class Word>
class ConflictGraph {
 public:
  using Rows = std::array<Word, bits_in<Word>>;

  SEEDJUDGE_INLINED explicit ConflictGraph(const Graph& graph) {
    for (const int half : {0, 64})
      for (auto bits = static_cast<std::uint64_t>(graph.edges >> half); bits != 0; bits &= bits - 1)
        ends_[size_++] = ends_by_bit[half + std::countr_zero(bits)];
    const auto for_each_edge = [edges = std::span{ends_}.first(size_)](const auto& visit) SEEDJUDGE_INLINED {
      for (const Ends ends : edges) visit(ends.u, ends.v);
    };
    find_conflicts<Word, max_vertices>(for_each_edge, rows_);
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] Edge edge(int number) const { return {ends_[number].u, ends_[number].v}; }
  [[nodiscard]] SEEDJUDGE_INLINED Subgraph<Word, Rows> core(int colours) const {
    Subgraph<Word, Rows> all{rows_, all_below<Word>(size_)};
    all.peel(colours);
    return all;
  }

 private:
  Rows rows_;
  std::array<Ends, bits_in<Word>> ends_;
  int size_ = 0;
};

constexpr int usual_rounds = 24;

/// The exact search. At each node it first tries a short `ExactSearch`, and prunes with `ClassWeights` if that does not
/// decide the node.
template <class Word>
class WeightedSearch {
 public:
  using Rows = typename ConflictGraph<Word>::Rows;

  WeightedSearch(const Rows& rows, Progress& progress) : rows_{rows}, progress_{progress} {}

  /// Most graphs need only rough weights. A search that exceeds its budget restarts with more rounds of weight updates.
  bool run(Word edges, int colours) {
    for (std::uint64_t budget = first_budget;; budget *= budget_growth) {
      nodes_left_ = rounds_ < most_rounds ? budget : UINT64_MAX;
      if (const Finding finding = visit(edges, colours); finding != Finding::open)
        return finding == Finding::colourable;
      rounds_ *= rounds_growth;
    }
  }

  /// After success: the edges of each colour, without those that were peeled.
  [[nodiscard]] const std::array<Word, max_colours>& classes() const { return classes_; }

 private:
  /// The colour classes tried at a node before weights are computed.
  static constexpr unsigned short_try = 64;
  static constexpr std::uint64_t first_budget = 32;  ///< The nodes that may use weights before the first restart.
  static constexpr std::uint64_t budget_growth = 8;
  static constexpr int rounds_growth = 4;
  static constexpr int most_rounds = rounds_growth * rounds_growth * usual_rounds;

  Finding visit(Word edges, int colours) {
    Subgraph<Word, Rows> core{rows_, edges};
    core.peel(colours);
    if (greedy_clique(core, colours + 1) != 0 || failed_.contains({core.members(), colours})) return Finding::refuted;
    progress_.heartbeat();
    ExactSearch<Word, Rows> search;
    Finding finding = search.run(core, rows_, colours, short_try);
    if (finding == Finding::colourable)
      search.for_each_choice([this](int edge, int colour) { classes_[colour] |= only<Word>(edge); });
    if (finding != Finding::open || nodes_left_-- == 0) return finding;

    for (const Word members : ClassWeights<Word>{rows_, core.members(), colours, rounds_}.classes_to_try()) {
      finding = visit(core.members() ^ members, colours - 1);
      if (finding == Finding::colourable) classes_[colours - 1] = members;
      if (finding != Finding::refuted) return finding;
    }
    failed_.emplace(core.members(), colours);
    return Finding::refuted;
  }

  const Rows& rows_;
  Progress& progress_;
  std::array<Word, max_colours> classes_{};
  std::set<std::pair<Word, int>> failed_;
  int rounds_ = usual_rounds;
  std::uint64_t nodes_left_ = 0;
};

/// Colours the edges that the search peeled. An edge can be coloured after its uncoloured neighbours if their number,
/// plus the number of colours that its other neighbours use, is less than `colours`.
template <class Word>
void colour_the_rest(const ConflictGraph<Word>& conflicts, Word uncoloured, std::array<Word, max_colours>& classes,
                     int colours) {
  const auto& rows = conflicts.rows();
  std::vector<int> order;
  while (uncoloured != 0)
    for (Word left = uncoloured; left != 0;) {
      const int edge = take_highest(left);
      int around = size_of(rows[edge] & uncoloured);
      for (const Word members : classes) around += (members & rows[edge]) != 0 ? 1 : 0;
      if (around >= colours) continue;
      uncoloured ^= only<Word>(edge);
      order.push_back(edge);
    }
  for (; !order.empty(); order.pop_back()) {
    int colour = 0;
    while ((classes[colour] & rows[order.back()]) != 0) ++colour;
    classes[colour] |= only<Word>(order.back());
  }
}

template <class Word>
Decision certify(const Graph& graph, int colours, Progress& progress) {
  const ConflictGraph<Word> conflicts{graph};
  const auto core = conflicts.core(colours);
  Decision decision;
  for (Word clique = persistent_clique(core, colours + 1); clique != 0;)
    decision.clique.insert(decision.clique.begin(), conflicts.edge(take_highest(clique)));
  if (!decision.clique.empty()) return decision;

  WeightedSearch<Word> search{conflicts.rows(), progress};
  if (!search.run(core.members(), colours)) return decision;
  std::array<Word, max_colours> classes = search.classes();
  Word uncoloured = all_below<Word>(conflicts.size());
  for (const Word members : classes) uncoloured ^= members;
  colour_the_rest(conflicts, uncoloured, classes, colours);

  std::array<std::uint8_t, pairs_of(max_vertices)> colour_by_bit{};
  for (int colour = 0; colour < colours; ++colour)
    while (classes[colour] != 0) colour_by_bit[conflicts.edge(take_highest(classes[colour])).bit()] = colour;
  decision.colouring.emplace().reserve(conflicts.size());
  for (const Edge edge : edges_of(graph)) decision.colouring->push_back(colour_by_bit[edge.bit()]);
  return decision;
}

template <class Word>
SEEDJUDGE_INLINED inline bool is_colourable_in(const Graph& graph, int colours, Progress& progress) {
  const ConflictGraph<Word> conflicts{graph};
  const auto core = conflicts.core(colours);
  Finding finding = first_look(core, colours);
  if (finding == Finding::open) finding = second_look(core, colours);
  if (finding == Finding::open) return WeightedSearch<Word>{conflicts.rows(), progress}.run(core.members(), colours);
  return finding == Finding::colourable;
}

/// Drops each dominated edge. It can reuse the colour of a non-conflicting edge that has all of its conflicts.
template <class Word, class Rows>
SEEDJUDGE_INLINED inline Word without_dominated(const Rows& rows, Word edges) {
  for (Word left = edges; left != 0;) {
    const int edge = take_highest(left);
    Word models = edges & ~rows[edge] & ~only<Word>(edge);
    for (Word around = rows[edge] & edges; around != 0 && models != 0;) models &= rows[take_highest(around)];
    if (models != 0) edges ^= only<Word>(edge);
  }
  return edges;
}

template <class Word>
SEEDJUDGE_INLINED inline bool is_refuted_in(const Graph& graph, int colours, Bound bound) {
  const ConflictGraph<Word> conflicts{graph};
  const auto core = conflicts.core(colours);
  if (bound == Bound::clique) return greedy_clique(core, colours + 1) != 0;
  if (const Finding finding = first_look(core, colours); finding != Finding::open) return finding == Finding::refuted;
  const Word edges = without_dominated(conflicts.rows(), core.members());
  return ClassWeights<Word>{conflicts.rows(), edges, colours, usual_rounds}.refutes();
}

bool fits_one_word(const Graph& graph) { return graph.edge_count() <= bits_in<std::uint64_t>; }

}  // namespace

Decision decide(const Graph& graph, int colours, Progress& progress) {
  return fits_one_word(graph) ? certify<std::uint64_t>(graph, colours, progress)
                              : certify<Word128>(graph, colours, progress);
}

SEEDJUDGE_BIT_INSTRUCTIONS bool is_colourable(const Graph& graph, int colours, Progress& progress) {
  return fits_one_word(graph) ? is_colourable_in<std::uint64_t>(graph, colours, progress)
                              : is_colourable_in<Word128>(graph, colours, progress);
}

SEEDJUDGE_BIT_INSTRUCTIONS bool is_refuted_by(Bound bound, const Graph& graph, int colours) {
  return fits_one_word(graph) ? is_refuted_in<std::uint64_t>(graph, colours, bound)
                              : is_refuted_in<Word128>(graph, colours, bound);
}

int count_conflicts(const Graph& graph) {
  const ConflictGraph<Word128> conflicts{graph};
  int ends = 0;
  for (int edge = 0; edge < conflicts.size(); ++edge) ends += size_of(conflicts.rows()[edge]);
  return ends / 2;
}

}  // namespace seedjudge::census
