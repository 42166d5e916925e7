#include <algorithm>

#include "challenges/count_fact.hpp"
#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/verify.hpp"
#include "common/text.hpp"

namespace seedjudge::kronecker {
namespace {

/// No coefficient exceeds a degree, and no degree reaches this.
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

  /// Miller–Rabin; these bases decide every odd number below 2^64.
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

Rejection wrong_value_at(std::size_t index, const Triple& triple, Wide claimed, Wide right) {
  Rejection rejection = wrong_value(triple, claimed, right);
  rejection.where.push_back(count_fact("index", index));
  return rejection;
}

/// The sum of a_i b_j c_k g_ijk for random a, b and c, from the claimed values and from the characters.
class Freivalds {
 public:
  Freivalds(const BlockJob& job, std::span<const Wide> values, const Seed& entropy, const Context& context)
      : job_{job}, values_{values}, context_{context}, characters_{job.n(), context.threads} {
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

  /// Halves the block towards a difference, if there is one.
  [[nodiscard]] std::optional<Rejection> find_fault() const {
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
    return fault_at((ranges[0].begin * job_.side() + ranges[1].begin) * job_.side() + ranges[2].begin);
  }

  [[nodiscard]] Rejection fault_at(std::size_t index) const {
    const Triple triple = job_.triple_at(index);
    return wrong_value_at(index, triple, values_[index], coefficients_of({&triple, 1}, characters_, context_)[0]);
  }

 private:
  using Ranges = std::array<Range, 3>;
  using Sums = std::array<std::vector<std::uint64_t>, 3>;

  /// Some of a list's characters, weighted by its vector. Weights go in two halves, so that no sum overflows.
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
  Characters characters_;
  Residues field_{};
  Sums vectors_;
  std::vector<std::uint64_t> inverse_z_;
};

Verdict wrong_count(std::size_t found, std::size_t wanted) {
  return {.rejection =
              Rejection{.code = "wrong_shape", .message = concat("there are ", found, " values, not ", wanted)}};
}

template <class TripleAt>
Facts statistics_of(std::span<const Wide> values, const TripleAt& triple_at) {
  const auto largest = std::ranges::max_element(values);
  return {count_fact("nonzero", values.size() - std::ranges::count(values, 0)),
          {"max", decimal(*largest)},
          {"witness", text_of(triple_at(largest - values.begin()))}};
}

Facts proof_by(const std::string& check, double error_probability) {
  const std::string proved = "proved";
  return {{"coefficients", proved},
          {"nonzero", proved},
          {"max", proved},
          {"check", check},
          {"error_probability", error_probability}};
}

}  // namespace

Rejection wrong_value(const Triple& triple, Wide claimed, Wide right) {
  return {"wrong_value",
          {{"triple", text_of(triple)}},
          concat("the coefficient of ", text_of(triple), " is ", decimal(right), ", not ", decimal(claimed))};
}

Verdict verify_list(const ListJob& job, std::span<const Wide> values, const Context& context) {
  if (values.size() != job.triples.size()) return wrong_count(values.size(), job.triples.size());
  const std::vector<Wide> right = coefficients_of(job.triples, Characters{job.largest_n(), context.threads}, context);
  if (const std::size_t at = std::ranges::mismatch(values, right).in1 - values.begin(); at < values.size())
    return {.rejection = wrong_value_at(at, job.triples[at], values[at], right[at])};
  Verdict verdict{.metrics = statistics_of(values, [&](std::size_t at) { return job.triples[at]; }),
                  .evidence = proof_by("recomputed", 0)};
  std::vector<std::string> decimals(values.size());
  std::ranges::transform(values, decimals.begin(), decimal);
  verdict.metrics.push_back({"values", std::move(decimals)});
  return verdict;
}

Verdict verify_block(const BlockJob& job, std::span<const Wide> values, const Seed& entropy, const Context& context) {
  // 3 / q, and the chance that q divides an error: one below 2^80 has at most one factor among some 5 * 10^16 primes.
  constexpr double error_probability = 4e-17;
  if (values.size() != job.size()) return wrong_count(values.size(), job.size());
  const Freivalds check{job, values, entropy, context};
  const auto stray = std::ranges::find_if(values, [](Wide value) { return value >> value_bits != 0; });
  if (auto fault = stray != values.end() ? check.fault_at(stray - values.begin()) : check.find_fault())
    return {.rejection = std::move(fault)};
  return {.metrics = statistics_of(values, [&](std::size_t at) { return job.triple_at(at); }),
          .evidence = proof_by("freivalds", error_probability)};
}

}  // namespace seedjudge::kronecker
