#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Lets a refiner of at most 64 parts take any number. It refines groups of neighbouring parts apart, then regroups
/// so that other neighbours meet. Memory therefore grows with the pins and not with the number of parts.
class InGroups final : public Refiner {
 public:
  /// A problem of more than `small_groups_above` pins gets groups of 16 parts, which gives more threads work.
  InGroups(const Refiner& inner, const Context& context, std::size_t small_groups_above = SIZE_MAX)
      : inner_{inner}, context_{context}, small_groups_above_{small_groups_above} {}

  /// Where there are several groups, only the first candidate is refined, and the population must not be empty.
  [[nodiscard]] Population refine(const Problem& problem, Population population, std::span<const Round> rounds,
                                  std::uint64_t seed, Budget budget) const override;

 private:
  const Refiner& inner_;
  Context context_;
  std::size_t small_groups_above_;
};

}  // namespace seedjudge::hypergraph
