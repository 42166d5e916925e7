#include "challenges/kronecker/characters.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "common/system/compiler.hpp"
#include "common/system/threads.hpp"

namespace seedjudge::kronecker {
namespace {

/// Returns n! divided by the product of `divisors`, modulo 2^128. Each divisor is at most n, and the division must be
/// exact.
Wrapped factorial_over(int n, std::span<const int> divisors) {
  std::array<int, max_n + 1> exponents{};
  std::fill_n(exponents.begin(), n + 1, 1);
  for (const int divisor : divisors) --exponents[divisor];
  Wrapped product = 1;
  for (int number = n; number > 1; --number) {
    const int factor = number % 2 == 0 ? 2 : number % 3 == 0 ? 3 : number % 5 == 0 ? 5 : number;
    static_assert(max_n < 7 * 7);
    if (factor < number) {
      exponents[factor] += exponents[number];
      exponents[number / factor] += exponents[number];
    } else {
      for (int power = 0; power < exponents[number]; ++power) product *= number;
    }
  }
  return product;
}

/// The classes of S_n, ordered so that neighbours share their smallest parts.
std::vector<std::uint32_t> by_smallest_parts(const Partitions& classes) {
  std::vector<std::uint32_t> order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    const std::uint64_t difference = classes[a].beads ^ classes[b].beads;
    return (classes[a].beads & difference & -difference) != 0;
  });
  return order;
}

using RowsOfTriple = std::array<std::uint32_t, 3>;

std::vector<Wide> coefficients_by_rows(int n, std::span<const RowsOfTriple> triples,
                                       std::span<const std::uint32_t> distinct, const Characters& characters,
                                       const Context& context) {
  std::vector<std::vector<Wrapped>> rows(Partitions::of(n).size());
  context.threads.run(distinct.size(),
                      [&](std::size_t at) { rows[distinct[at]] = characters.row(Partitions::of(n)[distinct[at]]); });
  const ClassAverage average{n};
  std::vector<Wide> values(triples.size());
  context.threads.run(triples.size(), [&](std::size_t at) {
    context.progress.update("summing", static_cast<double>(at) / triples.size());
    values[at] = average.of_product(rows[triples[at][0]], rows[triples[at][1]], rows[triples[at][2]]);
  });
  return values;
}

std::vector<Wide> coefficients_by_columns(int n, std::span<const RowsOfTriple> triples, const Characters& characters,
                                          const Context& context) {
  const ClassAverage average{n};
  std::vector<std::vector<Wrapped>> sums(context.threads.size());
  characters.for_each_column(n, context, [&](std::size_t worker, std::size_t index, std::span<const Wide> column) {
    std::vector<Wrapped>& own = sums[worker];
    own.resize(triples.size());
    const Wrapped size = average.class_size(index);
    for (std::size_t at = 0; at < triples.size(); ++at)
      own[at] += size * column[triples[at][0]] * column[triples[at][1]] * column[triples[at][2]];
  });
  std::vector<Wide> values(triples.size());
  for (std::size_t at = 0; at < triples.size(); ++at) {
    Wrapped sum = 0;
    for (const std::vector<Wrapped>& own : sums) sum += own.empty() ? 0 : own[at];
    values[at] = average.over_order(sum);
  }
  return values;
}

}  // namespace

Characters::Characters(int largest_n, ThreadPool& threads) : hooks_(largest_n + 1) {
  std::vector<std::pair<int, int>> kinds;
  for (int size = largest_n; size > 0; --size) {
    hooks_[size].resize(size + 1);
    for (int length = 1; length <= size; ++length) kinds.emplace_back(size, length);
  }
  threads.run(kinds.size(), [&](std::size_t kind) {
    const auto [size, length] = kinds[kind];
    hooks_[size][length] = list_hooks(size, length);
  });
}

Characters::Hooks Characters::list_hooks(int size, int length) {
  const Partitions& wholes = Partitions::of(size);
  const Partitions& rests = Partitions::of(size - length);
  Hooks hooks;
  for (std::size_t whole = 0; whole < wholes.size(); ++whole) {
    // Removing a rim hook moves a set bit (a bead) down to a clear one (a gap). Each bead that it passes flips the
    // sign.
    const std::uint64_t beads = wholes[whole].beads;
    for (std::uint64_t gaps = ~beads & beads >> length; gaps != 0; gaps &= gaps - 1) {
      const std::uint64_t gap = gaps & -gaps;
      const std::uint64_t bead = gap << length;
      const std::uint64_t moved = beads ^ bead ^ gap;
      const std::uint32_t rest = rests.index_of({moved >> std::countr_one(moved)});
      (__builtin_parityll(beads & (bead - gap)) != 0 ? hooks.subtracting : hooks.adding)
          .push_back({static_cast<std::uint16_t>(whole), static_cast<std::uint16_t>(rest)});
    }
  }
  return hooks;
}

void Characters::for_each_column(int n, const Context& context, const ColumnVisitor& visit) const {
  const Partitions& classes = Partitions::of(n);
  const std::vector<std::uint32_t> order = by_smallest_parts(classes);
  /// Caches the columns of the smaller groups that led to a worker's last class, indexed by size. The next class reuses
  /// those for the smallest parts that the two have in common.
  struct Trail {
    std::vector<int> rising;
    std::vector<std::vector<Wide>> columns;
  };
  std::vector<Trail> trails(context.threads.size());
  constexpr std::size_t most_between_reports = 256;
  constexpr std::size_t ranges_per_thread = 8;
  const std::size_t grain =
      std::min(most_between_reports, divide_up(order.size(), ranges_per_thread * context.threads.size()));
  std::atomic<std::size_t> done = 0;

  share_out(context.threads, divide_up(order.size(), grain), [&](std::size_t worker, std::size_t range) {
    Trail& trail = trails[worker];
    trail.columns.resize(n + 1, {1});
    for (std::size_t at = range * grain; at < std::min(order.size(), (range + 1) * grain); ++at) {
      std::vector<int> rising = classes[order[at]].parts();
      std::ranges::reverse(rising);
      auto part = std::ranges::mismatch(rising, trail.rising).in1;
      for (int size = std::accumulate(rising.begin(), part, 0); part != rising.end(); size += *part++) {
        const Wide* rests = trail.columns[size].data();
        trail.columns[size + *part].assign(Partitions::of(size + *part).size(), 0);
        Wide* wholes = trail.columns[size + *part].data();
        for (const Link link : hooks_[size + *part][*part].adding) wholes[link.whole] += rests[link.rest];
        for (const Link link : hooks_[size + *part][*part].subtracting) wholes[link.whole] -= rests[link.rest];
      }
      trail.rising = std::move(rising);
      visit(worker, order[at], trail.columns[n]);
    }
    context.progress.update("characters", static_cast<double>(done += grain) / (order.size() + grain));
  });
}

std::vector<Wrapped> Characters::combine_rows(int n, std::vector<Wrapped> weights) const {
  Levels levels(n + 1);
  for (int size = 0; size < n; ++size) levels[size].resize(Partitions::of(size).size());
  levels[n] = std::move(weights);
  std::vector<Wrapped> sums;
  descend(n, n, levels, sums);
  return sums;
}

void Characters::descend(int size, int longest, Levels& levels, std::vector<Wrapped>& sums) const {
  if (size == 0) sums.push_back(levels[0][0]);
  const Wrapped* wholes = levels[size].data();
  for (int length = std::min(size, longest); length > 0; --length) {
    std::ranges::fill(levels[size - length], 0);
    Wrapped* rests = levels[size - length].data();
    for (const Link link : hooks_[size][length].adding) rests[link.rest] += wholes[link.whole];
    for (const Link link : hooks_[size][length].subtracting) rests[link.rest] -= wholes[link.whole];
    descend(size - length, length, levels, sums);
  }
}

std::vector<Wrapped> Characters::row(Partition partition) const {
  const Partitions& all = Partitions::of(partition.size());
  std::vector<Wrapped> weights(all.size());
  weights[all.index_of(partition)] = 1;
  return combine_rows(partition.size(), std::move(weights));
}

Wide degree_of(Partition partition) {
  std::array<int, max_n> hook_lengths{};  // There is one hook for each bead and each gap below it.
  int cells = 0;
  for (std::uint64_t beads = partition.beads; beads != 0; beads &= beads - 1)
    for (std::uint64_t gaps = ~partition.beads & ((beads & -beads) - 1); gaps != 0; gaps &= gaps - 1)
      hook_lengths[cells++] = std::countr_zero(beads) - std::countr_zero(gaps);
  return static_cast<Wide>(factorial_over(cells, std::span{hook_lengths}.first(cells)));
}

std::vector<int> centraliser_factors(Partition cycle_type) {
  std::vector<int> factors = cycle_type.parts();
  const std::size_t parts = factors.size();
  factors.resize(2 * parts, 1);
  for (std::size_t at = 1; at < parts; ++at)
    if (factors[at] == factors[at - 1]) factors[parts + at] = factors[parts + at - 1] + 1;
  return factors;
}

ClassAverage::ClassAverage(int n) {
  class_sizes_.reserve(Partitions::of(n).size());
  for (const Partition type : Partitions::of(n)) class_sizes_.push_back(factorial_over(n, centraliser_factors(type)));
  Wrapped odd_part = 1;
  for (unsigned factor = 2; factor <= static_cast<unsigned>(n); ++factor) {
    twos_ += std::countr_zero(factor);
    odd_part *= factor >> std::countr_zero(factor);
  }
  // Newton's iteration for the inverse modulo 2^128 doubles the number of correct bits at each step.
  for (int right_bits = 1; right_bits < 128; right_bits *= 2) odd_inverse_ *= 2 - odd_part * odd_inverse_;
}

Wide ClassAverage::of_product(std::span<const Wrapped> a, std::span<const Wrapped> b,
                              std::span<const Wrapped> c) const {
  Wrapped sum = 0;
  for (std::size_t index = 0; index < class_sizes_.size(); ++index)
    sum += class_sizes_[index] * a[index] * b[index] * c[index];
  return over_order(sum);
}

std::vector<Wide> coefficients_of(std::span<const Triple> triples, const Characters& characters,
                                  const Context& context) {
  constexpr std::size_t rows_per_pass = 48;  // Computing this many rows costs as much as one pass over the whole table.
  std::map<int, std::vector<std::size_t>> by_size;
  for (std::size_t at = 0; at < triples.size(); ++at) by_size[triples[at][0].size()].push_back(at);

  std::vector<Wide> values(triples.size());
  for (const auto& [n, members] : by_size) {
    std::vector<RowsOfTriple> rows(members.size());
    std::vector<std::uint32_t> distinct(3 * members.size());
    for (std::size_t at = 0; at < distinct.size(); ++at)
      distinct[at] = rows[at / 3][at % 3] = Partitions::of(n).index_of(triples[members[at / 3]][at % 3]);
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    const std::vector<Wide> found = distinct.size() <= rows_per_pass
                                        ? coefficients_by_rows(n, rows, distinct, characters, context)
                                        : coefficients_by_columns(n, rows, characters, context);
    for (std::size_t at = 0; at < members.size(); ++at) values[members[at]] = found[at];
  }
  return values;
}

}  // namespace seedjudge::kronecker
