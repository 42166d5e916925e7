#include "challenges/hypergraph/balance.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace seedjudge::hypergraph {
namespace {

using Wide = unsigned __int128;

enum class Rounding { down, up };

/// total * (numerator / denominator)^power / parts, for a ratio below 2 and a power up to 16.
Weight scaled_share(Weight total, PartId parts, std::uint64_t numerator, std::uint64_t denominator, unsigned power,
                    Rounding rounding) {
  // The product outgrows every built-in type, so it is held in digits of 64 bits, lowest first.
  std::vector<std::uint64_t> digits(power + 1);
  digits[0] = total;
  for (unsigned step = 0; step < power; ++step) {
    Wide carry = 0;
    for (std::uint64_t& digit : digits) {
      carry += Wide{digit} * numerator;
      digit = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
  }
  bool exact = true;
  for (unsigned step = 0; step <= power; ++step) {
    const std::uint64_t divisor = step < power ? denominator : parts;
    Wide remainder = 0;
    for (std::size_t place = digits.size(); place-- > 0;) {
      remainder = remainder << 64 | digits[place];
      digits[place] = static_cast<std::uint64_t>(remainder / divisor);
      remainder %= divisor;
    }
    exact = exact && remainder == 0;
  }
  return static_cast<Weight>(digits[0]) + (rounding == Rounding::up && !exact ? 1 : 0);
}

}  // namespace

WeightLimits epsilon_limits(Weight total, PartId parts, Decimal epsilon) {
  const Wide share = even_share(total, parts);
  return {.most = static_cast<Weight>(std::min<Wide>(total, share + share * epsilon.numerator / epsilon.denominator))};
}

WeightLimits ubfactor_limits(Weight total, PartId parts, Decimal b) {
  const unsigned levels = std::bit_width(parts - 1);
  const std::uint64_t half = 50 * b.denominator;
  return {.least = scaled_share(total, parts, half - b.numerator, half, levels, Rounding::up),
          .most = std::min(total, scaled_share(total, parts, half + b.numerator, half, levels, Rounding::down))};
}

WeightLimits tig_limits(NodeId nodes, PartId parts) {
  return {.most = static_cast<Weight>(std::ceil(static_cast<float>(nodes) / static_cast<float>(parts) * 1.03F))};
}

}  // namespace seedjudge::hypergraph
