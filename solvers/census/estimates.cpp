#include "solvers/estimates.hpp"

#include "challenges/census/challenge.hpp"

namespace seedjudge::census {
namespace {

/// Only a sweep uses the GPU.
Estimate estimate_solving(const Instance& instance) {
  constexpr Seconds per_graph{0.5e-6};
  const auto* sweep = std::get_if<Sweep>(&instance);
  return sweep != nullptr ? Estimate{static_cast<double>(sweep->ranks.count) * per_graph} : Estimate{};
}

const EstimatesRegistration<Census> estimates{
    {.generating = [](const Settings& /*track*/) { return Estimate{}; }, .solving = estimate_solving}};

}  // namespace
}  // namespace seedjudge::census
