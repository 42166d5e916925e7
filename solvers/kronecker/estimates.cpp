#include "solvers/estimates.hpp"

#include "challenges/kronecker/challenge.hpp"

namespace seedjudge::kronecker {
namespace {

/// A list never uses the GPU.
Estimate estimate_solving(const Instance& instance) {
  constexpr Seconds per_term{2e-11};
  const auto* block = std::get_if<BlockJob>(&instance);
  if (block == nullptr) return {Kronecker::recount_cost(instance)};
  return {static_cast<double>(block->size() * Partitions::of(block->n()).size()) * per_term};
}

const EstimatesRegistration<Kronecker> estimates{
    {.generating = [](const Settings& /*track*/) { return Estimate{}; }, .solving = estimate_solving}};

}  // namespace
}  // namespace seedjudge::kronecker
