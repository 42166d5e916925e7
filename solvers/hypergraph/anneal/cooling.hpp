#pragma once

#include <cstdint>
#include <optional>

#include "solvers/budget.hpp"
#include "solvers/hypergraph/anneal/round.hpp"

namespace seedjudge::hypergraph::anneal {

/// Consecutive sweeps that run without a look at the clock.
struct Stage {
  std::uint32_t first_sweep;
  std::uint32_t sweeps;
  float first_temperature;
  float temperature_step;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float temperature(std::uint32_t sweep_in_stage) const {
    return first_temperature + temperature_step * static_cast<float>(sweep_in_stage);
  }
};

/// Cools one replica linearly from hot to cold, a stage at a time.
/// Under a time limit it measures its speed and stretches the cooling to fill its `share` of the time. To make the
/// round's own number of sweeps it may overrun that share, though never the `whole` round's time: when time is
/// short, a few replicas that are cooled slowly do better than many that are cooled fast.
class Cooling {
 public:
  Cooling(const Round& round, std::uint32_t longest_stage, const Budget& share, const Budget& whole)
      : round_{round}, longest_stage_{longest_stage}, share_{share}, whole_{whole}, temperature_{round.hot} {}

  /// Call it when the last stage has ended.
  std::optional<Stage> next();

 private:
  [[nodiscard]] std::uint32_t sweeps_left() const;

  Round round_;
  std::uint32_t longest_stage_;
  Budget share_;
  Budget whole_;
  Stopwatch stopwatch_;
  std::uint32_t done_ = 0;
  float temperature_;
  bool is_cold_ = false;
};

}  // namespace seedjudge::hypergraph::anneal
