#include "challenges/kronecker/table/residue_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "challenges/kronecker/table/tally.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

constexpr std::int32_t product_of_all_primes = prime_at(0) * prime_at(1) * prime_at(2);

Modulus modulus_of(int primes) {
  Modulus modulus{.primes = primes};
  for (int index = 0; index < primes; ++index) modulus.product *= prime_at(index);
  for (int index = 0; index < primes; ++index) modulus.cofactors[index] = modulus.product / prime_at(index);
  modulus.inverse = 1.0 / modulus.product;
  return modulus;
}

/// The number of primes that a whole table of S_n needs. More are used only if the error bound requires them.
int usual_primes(int n) { return n <= 18 ? 1 : n <= 30 ? 2 : 3; }

/// Where each class goes in a table.
struct ClassPlaces {
  std::vector<double> inverse_z;
  std::vector<std::int32_t> z_residue;  ///< Modulo the product of all primes.
  std::vector<std::uint32_t> column;
  std::vector<std::uint32_t> by_weight;  ///< The classes in descending order of z.
  std::vector<std::uint32_t> weight_rank;
  std::uint32_t even = 0;

  ClassPlaces(const Partitions& classes, ThreadPool& threads)
      : inverse_z(classes.size()),
        z_residue(classes.size(), 1),
        column(classes.size()),
        by_weight(classes.size()),
        weight_rank(classes.size()) {
    constexpr std::size_t classes_per_task = 128;
    threads.run_ranges(classes.size(), classes_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        inverse_z[index] = inverse_centraliser(classes[index]);
        for (const int factor : centraliser_factors(classes[index]))
          z_residue[index] = z_residue[index] * factor % product_of_all_primes;
      }
    });
    std::uint32_t odd = classes.size();
    for (std::size_t index = 0; index < classes.size(); ++index)
      column[index] = classes[index].is_odd() ? --odd : even++;
    std::iota(by_weight.rbegin(), by_weight.rend(), 0);  // Start in reverse, so that the identity wins its tie in S_2.
    std::ranges::stable_sort(by_weight, {}, [&](std::uint32_t index) { return inverse_z[index]; });
    for (std::uint32_t rank = 0; rank < by_weight.size(); ++rank) weight_rank[by_weight[rank]] = rank;
  }
};

std::vector<std::int8_t> class_factors(const ClassPlaces& places, const Modulus& modulus) {
  const std::size_t classes = places.column.size();
  std::vector<std::int8_t> factors(modulus.primes * classes);
  for (int index = 0; index < modulus.primes; ++index) {
    const int prime = prime_at(index);
    std::vector<int> inverses(prime, 1);
    for (int value = 2; value < prime; ++value)
      inverses[value] = (prime - prime / value) * inverses[prime % value] % prime;
    for (std::size_t at = 0; at < classes; ++at)
      factors[index * classes + places.column[at]] = static_cast<std::int8_t>(
          centred(inverses[places.z_residue[at] % prime * modulus.cofactors[index] % prime], prime));
  }
  return factors;
}

/// Reduces the values modulo the prime in single precision, which the compiler vectorises. The result is exact, because
/// each step is either exact or far from a rounding tie.
void store_residues(std::span<const std::int32_t> values, int prime, std::int8_t* __restrict residues) {
  constexpr float shifter = 0x1.8p23F;  // Adding it rounds to a whole number.
  constexpr int low_bits = 12;
  const auto modulus = static_cast<float>(prime);
  const auto high_unit = static_cast<float>((1 << low_bits) % prime);
  for (std::size_t row = 0; row < values.size(); ++row) {
    const float folded = static_cast<float>(values[row] >> low_bits) * high_unit +
                         static_cast<float>(values[row] & ((1 << low_bits) - 1));
    residues[row] = static_cast<std::int8_t>(folded - (folded * (1 / modulus) + shifter - shifter) * modulus);
  }
}

double cube(double value) { return std::abs(value) * value * value; }

/// Fills the residues and magnitudes, and gives each row's sum of |χ|³ / z over the classes that have no magnitudes.
std::vector<double> fill_table(ResidueTable& table, std::span<const Partition> rows, const ClassPlaces& places,
                               const Characters& characters, const Context& context) {
  const int n = rows.front().size();
  std::vector<std::uint32_t> indices(rows.size());
  std::ranges::transform(rows, indices.begin(), [&](Partition row) { return Partitions::of(n).index_of(row); });
  struct Own {
    std::vector<std::int32_t> reduced;
    std::vector<double> rounded;
    std::vector<double> light;
  };
  std::vector<Own> owns(context.threads.size());

  characters.for_each_column(n, context, [&](std::size_t worker, std::size_t index, std::span<const Wide> column) {
    Own& own = owns[worker];
    own.reduced.resize(rows.size());
    own.rounded.resize(rows.size());
    own.light.resize(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Wide value = column[indices[row]];
      if (const auto narrow = static_cast<std::int64_t>(value); narrow == value) {
        own.reduced[row] = static_cast<std::int32_t>(narrow % product_of_all_primes);
        own.rounded[row] = static_cast<double>(narrow);
      } else {
        own.reduced[row] = static_cast<std::int32_t>(value % product_of_all_primes);
        own.rounded[row] = static_cast<double>(value);
      }
    }
    for (int prime = 0; prime < table.modulus.primes; ++prime)
      store_residues(own.reduced, prime_at(prime),
                     &table.residues[(prime * table.classes + places.column[index]) * table.stride]);
    if (const std::size_t rank = places.weight_rank[index]; rank < table.inverse_z.size()) {
      std::ranges::copy(own.rounded, &table.magnitudes[rank * table.stride]);
    } else {
      const double inverse_z = places.inverse_z[index];
      for (std::size_t row = 0; row < rows.size(); ++row) own.light[row] += cube(own.rounded[row]) * inverse_z;
    }
  });

  std::vector<double> light(rows.size());
  for (const Own& own : owns)
    for (std::size_t row = 0; row < own.light.size(); ++row) light[row] += own.light[row];
  return light;
}

/// `std::reduce` may reorder the comparisons, which makes it several times faster than a sequential loop.
double largest_of(const std::vector<double>& sums) {
  return std::reduce(sums.begin(), sums.end(), 0.0, [](double a, double b) { return std::max(a, b); });
}

void add_cubes(std::vector<double>& sums, const ResidueTable& table, std::size_t rank) {
  for (std::size_t row = 0; row < sums.size(); ++row)
    sums[row] += cube(table.magnitudes[rank * table.stride + row]) * table.inverse_z[rank];
}

/// Picks the fewest heavy classes that keep the estimates' error below M / 2, and returns false if no number does.
///
/// By Hölder's inequality, the omitted classes contribute at most the largest of the rows' cube sums over them. In any
/// order of summation, each operation on a term adds a rounding error of at most 2^-53 of a cube sum. A term goes
/// through fewer than 16 operations, plus one for each heavy class. The identity's term, by far the largest, is added
/// last and so goes through only the first 16.
bool choose_heavy_classes(ResidueTable& table, std::vector<double> sums, const ClassPlaces& places,
                          const Partitions& classes) {
  constexpr double margin = 1.001;  // For the rounding of the bound itself.
  const std::size_t candidates = table.inverse_z.size();
  std::vector<double> left_out(candidates + 1);
  left_out[candidates] = largest_of(sums);
  for (std::size_t rank = candidates; rank-- > 0;) {
    add_cubes(sums, table, rank);
    left_out[rank] = largest_of(sums);
  }
  table.cube_sums = std::move(sums);

  for (std::size_t used = 1; used <= candidates; ++used) {
    if (used > 1) table.heavy[classes[places.by_weight[used - 1]].is_odd() ? 1 : 0].push_back(used - 1);
    const double rounding = 0x1p-53 * ((used + 16) * left_out[1] + 16 * left_out[0]) + 0x1p-20;
    table.error_bound = margin * (left_out[used] + rounding);
    table.tails_allowed = cube(table.modulus.product / 2.0 / margin - rounding);
    if (2 * table.error_bound < table.modulus.product) return true;
  }
  return false;
}

void fill_tails(ResidueTable& table, std::vector<double> sums) {
  table.tails = Array<double>(ResidueTable::depths * table.stride);
  std::size_t rank = table.inverse_z.size();
  for (std::size_t depth = ResidueTable::depths; depth-- > 0;) {
    while (rank > table.rank_at_depth(depth)) add_cubes(sums, table, --rank);
    std::ranges::copy(sums, &table.tails[depth * table.stride]);
  }
}

}  // namespace

double inverse_centraliser(Partition cycle_type) {
  long double z = 1;
  for (const int factor : centraliser_factors(cycle_type)) z *= factor;
  return static_cast<double>(1 / z);
}

ResidueTable ResidueTable::make(std::span<const Partition> rows, const Characters& characters, const Context& context) {
  const int n = rows.front().size();
  const Partitions& classes = Partitions::of(n);
  const ClassPlaces places{classes, context.threads};
  // One more prime costs as much as computing 1/24 of the classes in double precision, so more heavy classes would not
  // pay.
  constexpr std::size_t classes_per_heavy_one = 24;
  constexpr std::size_t spare_candidates = 64;
  const std::size_t candidates = std::min(classes.size(), classes.size() / classes_per_heavy_one + spare_candidates);

  for (int primes = usual_primes(n); primes <= max_primes; ++primes) {
    ResidueTable table{.stride = padded_to_tiles(rows.size()),
                       .classes = classes.size(),
                       .parity_begin = {0, places.even, static_cast<std::uint32_t>(classes.size())},
                       .modulus = modulus_of(primes)};
    require_memory(table.stride * (primes * table.classes + candidates * sizeof(double)), "the character table");
    table.residues = Array<std::int8_t>(primes * table.classes * table.stride);
    table.factors = class_factors(places, table.modulus);
    table.magnitudes = Array<double>(candidates * table.stride);
    table.inverse_z.resize(candidates);
    for (std::size_t rank = 0; rank < candidates; ++rank)
      table.inverse_z[rank] = places.inverse_z[places.by_weight[rank]];
    const std::vector<double> light = fill_table(table, rows, places, characters, context);
    if (!choose_heavy_classes(table, light, places, classes)) continue;
    fill_tails(table, light);
    return table;
  }
  throw InputError{ErrorCode::limit_exceeded,
                   formatted("the error bound for n = {} needs more than {} primes", n, max_primes)};
}

ResidueTable ResidueTable::with_rows(std::span<const std::uint32_t> chosen) const {
  ResidueTable part = *this;
  part.stride = padded_to_tiles(chosen.size());
  const auto gathered = [&]<class T>(const Array<T>& whole) {
    const std::size_t columns = whole.size() / stride;
    Array<T> values(columns * part.stride);
    for (std::size_t column = 0; column < columns; ++column)
      for (std::size_t row = 0; row < chosen.size(); ++row)
        values[column * part.stride + row] = whole[column * stride + chosen[row]];
    return values;
  };
  part.residues = gathered(residues);
  part.magnitudes = gathered(magnitudes);
  part.tails = gathered(tails);
  part.cube_sums.resize(chosen.size());
  std::ranges::transform(chosen, part.cube_sums.begin(), [&](std::uint32_t row) { return cube_sums[row]; });
  return part;
}

}  // namespace seedjudge::kronecker
