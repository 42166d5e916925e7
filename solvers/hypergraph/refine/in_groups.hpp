#pragma once

#include "solvers/hypergraph/phases.hpp"

namespace seedjudge::hypergraph {

/// Lets a refiner of few parts take any number. It refines groups of neighbouring parts side by side, then regroups
/// so that other neighbours meet. Memory therefore grows with the pins and not with the number of parts.
class InGroups final : public Refiner {
 public:
  InGroups(std::shared_ptr<const Refiner> inner, const Context& context, PartId group_size, std::uint32_t regroupings)
      : inner_{std::move(inner)}, context_{context}, group_size_{group_size}, regroupings_{regroupings} {}

  /// Only the first candidate is refined.
  [[nodiscard]] Population refine(const Problem& problem, Population population, std::uint64_t seed,
                                  Budget budget) const override;
  [[nodiscard]] Seconds duration(const Problem& problem) const override {
    return regroupings_ * inner_->duration(problem);
  }

 private:
  std::shared_ptr<const Refiner> inner_;
  Context context_;
  PartId group_size_;
  std::uint32_t regroupings_;
};

}  // namespace seedjudge::hypergraph
