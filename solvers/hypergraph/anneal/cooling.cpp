#include "solvers/hypergraph/anneal/cooling.hpp"

namespace seedjudge::hypergraph::anneal {

std::uint32_t Cooling::sweeps_left() const {
  const std::uint32_t planned = round_.sweeps - std::min(round_.sweeps, done_);
  const auto share = share_.remaining();
  const auto whole = whole_.remaining();
  if (!share || !whole) return planned;
  const std::uint32_t least = round_.least_sweeps - std::min(round_.least_sweeps, done_);
  if (done_ == 0) return whole_.is_spent() ? least : planned;
  constexpr double most = 1e9;
  const Seconds per_sweep = stopwatch_.elapsed() / done_;
  const double affordable = std::min(*whole / per_sweep, std::max<double>(planned, *share / per_sweep));
  return static_cast<std::uint32_t>(std::clamp<double>(affordable, std::max(1U, least), most));
}

std::optional<Stage> Cooling::next() {
  const std::uint32_t left = sweeps_left();
  if (is_cold_ || left == 0) return std::nullopt;
  share_.report(static_cast<double>(done_) / (static_cast<double>(done_) + left));

  std::uint32_t sweeps = std::min(left, longest_stage_);
  // Stages start short to learn the speed, and end short to meet the deadline.
  if (share_.is_timed()) sweeps = std::min({sweeps, std::max(1 + done_, round_.least_sweeps / 2), (left + 1) / 2});
  const Stage stage{done_, sweeps, temperature_, (round_.cold - temperature_) / static_cast<float>(left)};
  done_ += sweeps;
  temperature_ = stage.temperature(sweeps);
  is_cold_ = sweeps == left;
  return stage;
}

}  // namespace seedjudge::hypergraph::anneal
