#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "common/random.hpp"

// The move rule that the CPU and the GPU share. A node goes to the part of highest gain: the weight of its edges
// that would be no dearer there, less the price of room, plus Gumbel noise. That samples the Boltzmann distribution.
namespace seedjudge::hypergraph::anneal {

/// The most parts that one annealer handles.
inline constexpr unsigned max_width = 64;
/// Up to this many, a row fits the narrowest vectors, and the CPU is several times faster.
inline constexpr unsigned small_width = 16;

struct LoadLimits {
  std::int32_t least;
  std::int32_t most;
};

/// Positive for a part that is too heavy, negative for one too light, and zero in between.
SEEDJUDGE_HOST_DEVICE float price_at(float pressure, float window) {
  const float from_below = pressure + window;
  const float unless_heavy = from_below < 0 ? from_below : 0;
  return pressure > unless_heavy ? pressure : unless_heavy;
}

/// The limits on a part's weight are enforced by an augmented Lagrangian penalty. A part's pressure is its multiplier
/// plus a term that follows its load at once. After each sweep the multiplier drifts towards the resulting price.
struct Pricing {
  float slope;
  LoadLimits limits;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float pressure(float multiplier, std::int32_t load) const {
    return multiplier + slope * static_cast<float>(load - limits.most);
  }
  /// By how much the pressure differs between the two limits.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float window() const {
    return slope * static_cast<float>(limits.most - limits.least);
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float price(float pressure) const { return price_at(pressure, window()); }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float drifted(float multiplier, std::int32_t load) const {
    constexpr float drift = 0.1F;
    return multiplier + drift * (price(pressure(multiplier, load)) - multiplier);
  }
  /// What it would cost to bring the load to its limit; negative if there is valuable room to spare.
  [[nodiscard]] double penalty(float multiplier, std::int32_t load) const {
    const double now = price(pressure(multiplier, load));
    return (now * now - double{multiplier} * multiplier) / (2 * slope);
  }
};

/// What a node's weight costs in a part, at the price that holds halfway through its arrival or its departure.
SEEDJUDGE_HOST_DEVICE float cost_of_room(float weight, float slope, float pressure, float window, bool is_home) {
  const float half_step = 0.5F * slope * weight;
  return weight * price_at(pressure + (is_home ? -half_step : half_step), window);
}

/// How one node sees the parts.
struct HeatBath {
  float slope;
  float non_adjacent_penalty;
  float temperature;
  float weight;

  [[nodiscard]] float gain(float benefit, bool is_non_adjacent, float pressure, float window, bool is_home,
                           float noise) const {
    return benefit - cost_of_room(weight, slope, pressure, window, is_home) +
           temperature * (noise - (is_non_adjacent ? non_adjacent_penalty : 0));
  }
};

/// Gains carry their part in the lowest bits, so that one maximum finds both.
SEEDJUDGE_HOST_DEVICE std::int32_t tagged(float gain, unsigned part) {
  return static_cast<std::int32_t>((std::bit_cast<std::uint32_t>(gain) & ~(max_width - 1)) | part);
}

/// Gumbel noise is read from a table, starting at a random one of this many places.
inline constexpr unsigned noise_starts = 4096;
inline constexpr unsigned noise_size = noise_starts + max_width;
std::span<const float, noise_size> gumbel_noise();

}  // namespace seedjudge::hypergraph::anneal
