#include "verifier/kronecker/freivalds.hpp"

#include <algorithm>

namespace seedjudge::kronecker {
namespace {

/// Every coefficient fits in this many bits, because the degrees of the characters do, and no coefficient exceeds them.
constexpr int value_bits = 80;

/// Arithmetic modulo a number below 2^62.
struct Residues {
  std::uint64_t modulus;

  [[nodiscard]] std::uint64_t of(Wide value) const {
    const auto rest = static_cast<std::int64_t>(value % static_cast<std::int64_t>(modulus));
    return rest < 0 ? rest + modulus : rest;
  }
  [[nodiscard]] std::uint64_t times(std::uint64_t a, std::uint64_t b) const { return Wrapped{a} * b % modulus; }
  [[nodiscard]] std::uint64_t power(std::uint64_t base, std::uint64_t exponent) const {
    std::uint64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = times(base, base))
      if (exponent % 2 != 0) result = times(result, base);
    return result;
  }

  /// Tests whether the modulus is prime, by Miller–Rabin. These bases make the test exact for odd numbers below 2^64.
  [[nodiscard]] bool is_field() const {
    const int twos = std::countr_zero(modulus - 1);
    return std::ranges::all_of(std::array{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}, [&](int base) {
      std::uint64_t value = power(base, (modulus - 1) >> twos);
      if (value == 1) return true;
      for (int squarings = 1; squarings < twos && value != modulus - 1; ++squarings) value = times(value, value);
      return value == modulus - 1;
    });
  }
};

/// Computes the sum of a_i b_j c_k g_ijk for random vectors a, b and c in two ways, from the claimed values and from
/// the characters, and compares the results.
class Freivalds {
 public:
  Freivalds(const BlockJob& job, std::span<const Wide> values, const Characters& characters, const Seed& entropy,
            const Context& context)
      : job_{job}, values_{values}, context_{context}, characters_{characters} {
    // Draw a random 62-bit prime, and three random vectors modulo it.
    auto next = [&, count = std::uint64_t{0}]() mutable { return entropy.with_nonce(count++).word(0) >> 2; };
    do field_.modulus = next() | std::uint64_t{1} << 61 | 1;
    while (!field_.is_field());
    for (std::vector<std::uint64_t>& vector : vectors_)
      while (vector.size() < job.side())
        if (const std::uint64_t number = next(); number < field_.modulus) vector.push_back(number);

    std::array<std::uint64_t, max_n + 1> inverses{};
    for (int number = 1; number <= job.n(); ++number) inverses[number] = field_.power(number, field_.modulus - 2);
    for (const Partition type : Partitions::of(job.n())) {
      inverse_z_.push_back(1);
      for (const int factor : centraliser_factors(type))
        inverse_z_.back() = field_.times(inverse_z_.back(), inverses[factor]);
    }
  }

  /// Returns the index of a wrong value, found by bisecting the block along each axis, or nothing if the sums agree.
  [[nodiscard]] std::optional<std::size_t> find_difference() const {
    const Range all{0, static_cast<std::uint32_t>(job_.side())};
    Ranges ranges{all, all, all};
    Sums sums;
    context_.threads.run(sums.size(), [&](std::size_t axis) { sums[axis] = combined(axis, all); });
    if (agree(ranges, sums)) return std::nullopt;
    for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
      while (ranges[axis].size() > 1) {
        const Range both = ranges[axis];
        ranges[axis].end = both.begin + both.size() / 2;
        sums[axis] = combined(axis, ranges[axis]);
        if (agree(ranges, sums)) ranges[axis] = {ranges[axis].end, both.end};
      }
      sums[axis] = combined(axis, ranges[axis]);
    }
    return (ranges[0].begin * job_.side() + ranges[1].begin) * job_.side() + ranges[2].begin;
  }

 private:
  using Ranges = std::array<Range, 3>;
  using Sums = std::array<std::vector<std::uint64_t>, 3>;

  /// Sums the characters in a range of one list, weighted by that list's random vector. The weights are split into high
  /// and low halves, so that no sum overflows.
  [[nodiscard]] std::vector<std::uint64_t> combined(std::size_t axis, Range range) const {
    constexpr int half_bits = 31;
    const Partitions& all = Partitions::of(job_.n());
    std::array<std::vector<Wrapped>, 2> halves;
    context_.threads.run(halves.size(), [&](std::size_t half) {
      std::vector<Wrapped> weights(all.size());
      for (std::uint32_t at = range.begin; at < range.end; ++at)
        weights[all.index_of(job_.lists[axis][at])] += vectors_[axis][at] >> half * half_bits & ((1U << half_bits) - 1);
      halves[half] = characters_.combine_rows(job_.n(), std::move(weights));
    });
    std::vector<std::uint64_t> sums(all.size());
    for (std::size_t at = 0; at < all.size(); ++at)
      sums[at] = field_.of(static_cast<Wide>(halves[0][at]) +
                           (Wide{field_.of(static_cast<Wide>(halves[1][at]))} << half_bits));
    return sums;
  }

  [[nodiscard]] bool agree(const Ranges& ranges, const Sums& sums) const {
    constexpr int half_bits = value_bits / 2;
    std::vector<Wide> slabs(ranges[0].size());
    context_.threads.run(slabs.size(), [&](std::size_t slab) {
      const std::size_t i = ranges[0].begin + slab;
      for (std::size_t j = ranges[1].begin; j < ranges[1].end; ++j) {
        const Wide* line = &values_[(i * job_.side() + j) * job_.side()];
        Wrapped low = 0;
        Wrapped high = 0;
        for (std::size_t k = ranges[2].begin; k < ranges[2].end; ++k) {
          low += Wrapped{vectors_[2][k]} * (static_cast<std::uint64_t>(line[k]) & ((1ULL << half_bits) - 1));
          high += Wrapped{vectors_[2][k]} * static_cast<std::uint64_t>(line[k] >> half_bits);
        }
        const std::uint64_t sum = (low + (high % field_.modulus << half_bits)) % field_.modulus;
        slabs[slab] += field_.times(field_.times(sum, vectors_[1][j]), vectors_[0][i]);
      }
    });
    Wide difference = 0;
    for (const Wide slab : slabs) difference += slab;
    for (std::size_t at = 0; at < inverse_z_.size(); ++at)
      difference -= field_.times(field_.times(sums[0][at], sums[1][at]), field_.times(sums[2][at], inverse_z_[at]));
    return field_.of(difference) == 0;
  }

  const BlockJob& job_;
  std::span<const Wide> values_;
  const Context& context_;
  const Characters& characters_;
  Residues field_{};
  Sums vectors_;
  std::vector<std::uint64_t> inverse_z_;
};

}  // namespace

std::optional<std::size_t> find_wrong_value(const BlockJob& job, std::span<const Wide> values,
                                            const Characters& characters, const Seed& entropy, const Context& context) {
  const auto stray = std::ranges::find_if(values, [](Wide value) { return value >> value_bits != 0; });
  if (stray != values.end()) return stray - values.begin();
  return Freivalds{job, values, characters, entropy, context}.find_difference();
}

}  // namespace seedjudge::kronecker
