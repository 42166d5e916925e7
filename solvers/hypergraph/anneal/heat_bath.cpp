#include "solvers/hypergraph/anneal/heat_bath.hpp"

#include <array>
#include <cmath>

namespace seedjudge::hypergraph::anneal {

std::span<const float, noise_size> gumbel_noise() {
  static const auto table = [] {
    constexpr double grid = 1024;  // Rounding hides the last bits, in which maths libraries differ.
    std::array<float, noise_size> quantiles{};
    for (unsigned i = 0; i < noise_size; ++i)
      quantiles[i] = static_cast<float>(std::round(-grid * std::log(-std::log((i + 0.5) / noise_size))) / grid);
    Random{0}.shuffle(std::span<float>{quantiles});
    return quantiles;
  }();
  return table;
}

}  // namespace seedjudge::hypergraph::anneal
