#pragma once

#include <bit>

#include "challenges/census/graphs/bits.hpp"

// The steps that decide whether a conflict graph can be coloured, shared by the CPU and the GPU. `rows[e]` is the set
// of edges in conflict with edge e.
namespace seedjudge::census {

inline constexpr int max_colours = 16;

enum class Finding { colourable, refuted, open };

/// An induced subgraph of the conflict graph: a set of edges, with the number of conflicts that each has within the
/// set.
template <class Word, class Rows>
class Subgraph {
 public:
  SEEDJUDGE_HOST_DEVICE Subgraph(const Rows& rows, Word members) : rows_{&rows}, members_{members} {
    while (members != 0) degrees_.increment(rows[take_highest(members)]);
  }

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Word members() const { return members_; }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Word row(int edge) const { return (*rows_)[edge]; }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Word with_fewer_conflicts(int bound) const {
    return members_ & degrees_.below(bound);
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE int most_conflicted(Word among) const { return highest(degrees_.largest(among)); }

  SEEDJUDGE_HOST_DEVICE void remove(int edge) {
    members_ ^= only<Word>(edge);
    degrees_.decrement(row(edge));
  }
  SEEDJUDGE_HOST_DEVICE void remove_all(Word edges) {
    members_ ^= edges;
    while (edges != 0) degrees_.decrement(row(take_highest(edges)));
  }
  /// Drops edges with fewer conflicts than there are colours, as they can be coloured last.
  SEEDJUDGE_HOST_DEVICE void peel(int colours) {
    for (Word easy = with_fewer_conflicts(colours); easy != 0; easy = with_fewer_conflicts(colours)) remove_all(easy);
  }

 private:
  const Rows* rows_;
  Word members_;
  Counters<Word, std::countr_zero(unsigned{bits_in<Word>})> degrees_;
};

/// Greedily looks for `size` edges that conflict pairwise, and returns the empty set if it fails. After each pick it
/// drops the candidates that have too few conflicts left.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE Word greedy_clique(Subgraph<Word, Rows> candidates, int size) {
  Word clique = 0;
  for (;;) {
    Word dropped = candidates.with_fewer_conflicts(size - 1);
    if (size_of(candidates.members() ^ dropped) < size) return 0;
    if (dropped == 0) {
      const int edge = candidates.most_conflicted(candidates.members());
      clique |= only<Word>(edge);
      if (--size == 0) return clique;
      dropped = candidates.members() & ~candidates.row(edge);
    }
    candidates.remove_all(dropped);
  }
}

/// Repeats `greedy_clique`, each time without the previous first pick, until it succeeds or too few edges remain.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE Word persistent_clique(Subgraph<Word, Rows> candidates, int size) {
  while (size_of(candidates.members()) >= size) {
    if (const Word clique = greedy_clique(candidates, size); clique != 0) return clique;
    candidates.remove(candidates.most_conflicted(candidates.members()));
    candidates.peel(size - 1);
  }
  return 0;
}

/// Tries a greedy colouring that fills one colour class at a time, the most conflicted edges first.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE bool colours_class_by_class(Subgraph<Word, Rows> left, int colours) {
  Word fitting = 0;
  while (left.members() != 0) {
    if (fitting == 0) {
      if (colours-- == 0) return false;
      fitting = left.members();
    }
    const int edge = left.most_conflicted(fitting);
    left.remove(edge);
    fitting &= left.members() & ~left.row(edge);
  }
  return true;
}

/// Tries one pass of Brélaz's DSATUR heuristic.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE bool colours_by_saturation(Subgraph<Word, Rows> left, int colours) {
  Word barred[max_colours] = {};
  Counters<Word, 5> saturation;
  while (left.members() != 0) {
    const int edge = left.most_conflicted(saturation.largest(left.members()));
    int colour = 0;
    while (colour < colours && has(barred[colour], edge)) ++colour;
    if (colour == colours) return false;
    saturation.increment(left.row(edge) & ~barred[colour]);
    barred[colour] |= left.row(edge);
    left.remove(edge);
  }
  return true;
}

/// Runs the cheap heuristics, which decide about 98% of graphs. `peel` must have been called on `core`.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE Finding first_look(const Subgraph<Word, Rows>& core, int colours) {
  if (greedy_clique(core, colours + 1) != 0) return Finding::refuted;
  return colours_class_by_class(core, colours) ? Finding::colourable : Finding::open;
}

/// Runs the more expensive heuristics, which decide most of the remaining graphs.
template <class Word, class Rows>
SEEDJUDGE_HOST_DEVICE Finding second_look(const Subgraph<Word, Rows>& core, int colours) {
  if (colours_by_saturation(core, colours)) return Finding::colourable;
  return persistent_clique(core, colours + 1) != 0 ? Finding::refuted : Finding::open;
}

/// If a colouring exists, then one exists in which the colour class of the most conflicted edge is a maximal
/// independent set. So this search enumerates those sets by the Bron–Kerbosch algorithm, and colours the rest with one
/// colour fewer.
template <class Word, class Rows>
class ExactSearch {
 public:
  /// Returns `open` if it has no answer after trying `budget` colour classes. `peel` must have been called on `core`.
  SEEDJUDGE_HOST_DEVICE Finding run(Subgraph<Word, Rows> core, const Rows& rows, int colours, unsigned budget) {
    if (core.members() == 0) return Finding::colourable;
    open_class(core, colours);
    for (; complete_class(core); --budget) {
      if (budget == 0) return Finding::open;
      const Choice& last = choices_[depth_ - 1];
      const int colours_left = last.colours - 1;
      core = {rows, last.uncoloured ^ only<Word>(last.edge)};
      core.peel(colours_left);
      if (core.members() == 0) return Finding::colourable;
      if (greedy_clique(core, colours_left + 1) == 0) open_class(core, colours_left);
    }
    return Finding::refuted;
  }

  /// After success, calls visit(edge, colour) for each edge but those that were peeled.
  template <class Visit>
  void for_each_choice(const Visit& visit) const {
    for (int level = 0; level < depth_; ++level) visit(choices_[level].edge, choices_[level].colours - 1);
  }

 private:
  /// The choice of one more edge for a class.
  struct Choice {
    Word uncoloured;
    Word fitting;  ///< Edges that may join the class.
    Word passed;   ///< Edges that could join, but every class that has them has been tried.
    Word untried;
    std::uint8_t edge;
    std::uint8_t colours;  ///< The number of colours left, including that of this class.
  };

  SEEDJUDGE_HOST_DEVICE void open_class(const Subgraph<Word, Rows>& core, int colours) {
    const Word all = core.members();
    choices_[depth_++] = {all, all, 0, only<Word>(core.most_conflicted(all)), 0, static_cast<std::uint8_t>(colours)};
  }

  /// Moves on to the next maximal class, if there is one. The counts in `guide` only order the choices.
  SEEDJUDGE_HOST_DEVICE bool complete_class(const Subgraph<Word, Rows>& guide) {
    while (depth_ > 0) {
      Choice& choice = choices_[depth_ - 1];
      if (choice.untried == 0) {
        --depth_;
        continue;
      }
      const int edge = guide.most_conflicted(choice.untried);
      const Word chosen = only<Word>(edge);
      const Word fitting = choice.fitting & ~guide.row(edge) & ~chosen;
      const Word passed = choice.passed & ~guide.row(edge);
      choice.edge = edge;
      choice.untried ^= chosen;
      choice.fitting ^= chosen;
      choice.passed |= chosen;
      if (fitting != 0) {
        const int pivot = passed != 0 ? highest(passed) : guide.most_conflicted(fitting);
        const Word untried = fitting & (guide.row(pivot) | only<Word>(pivot));
        choices_[depth_++] = {choice.uncoloured ^ chosen, fitting, passed, untried, 0, choice.colours};
      } else if (passed == 0) {
        return true;
      }
    }
    return false;
  }

  Choice choices_[bits_in<Word>];
  int depth_ = 0;
};

}  // namespace seedjudge::census
