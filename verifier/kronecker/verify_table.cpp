#include <algorithm>
#include <cmath>
#include <numeric>

#include "challenges/kronecker/table/products.hpp"
#include "common/random.hpp"
#include "common/report/facts.hpp"
#include "common/system/compiler.hpp"
#include "common/text/format.hpp"
#include "verifier/kronecker/verify.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::kronecker {
namespace {

using Fault = std::optional<Rejection>;

/// A self-check recomputes all units of a table that has at most this many.
constexpr std::uint32_t units_of_a_small_table = 64;
constexpr std::uint32_t units_in_a_sample = 32;
/// The most rows that are searched for a value above the claimed maximum.
constexpr std::size_t most_contenders = 512;

Fault check_shape(const TableJob& job, const TableAnswer& answer) {
  if (answer.job.track() != job.track() || answer.units.size() != job.units().size())
    return Rejection{.code = "wrong_shape",
                     .message = formatted("this answers {} in {} units, but the instance is {} in {}",
                                          answer.job.track(), answer.units.size(), job.track(), job.units().size())};
  for (std::uint32_t unit = job.units().begin; unit < job.units().end; ++unit)
    if (const std::uint32_t count = answer.units[unit - job.units().begin].nonzero;
        count > job.layout->triples_in(unit))
      return Rejection{"wrong_unit",
                       {count_fact("unit", unit)},
                       formatted("unit {} counts {} of only {} triples", unit, count, job.layout->triples_in(unit))};
  return std::nullopt;
}

Fault check_listed_values(const TableJob& job, std::span<const Wide> claimed, const Context& context) {
  if (claimed.empty()) return std::nullopt;
  const std::vector<Partition>& all = job.layout->partitions();
  const Array<Wide> right = list_table(*job.layout, context);
  for (std::size_t c = 0; c < all.size(); ++c)
    for (std::size_t b = 0; b <= c; ++b)
      for (std::size_t a = 0; a <= b; ++a)
        if (const std::size_t slot = csv_slot(a, b, c);
            claimed[slot] != right[slot] && job.holds({all[a], all[b], all[c]}))
          return wrong_value({all[a], all[b], all[c]}, claimed[slot], right[slot]);
  return std::nullopt;
}

/// Returns, modulo 2^64, the sum of g(λ, μ, ν) d(λ) d(μ) d(ν) over ordered triples of the first `slabs` representatives
/// and their conjugates, where d is the degree. It equals the sum of (Σ d χ)³ / z over the conjugacy classes, which is
/// n!² for a whole table.
std::uint64_t sum_by_degree(const Layout& layout, std::uint32_t slabs, const Characters& characters) {
  if (slabs == 0) return 0;
  const Partitions& all = Partitions::of(layout.n());
  std::vector<Wrapped> degrees(all.size());
  for (const Partition partition : layout.partitions())
    if (const std::uint32_t row = layout.member_of(partition) / 2; row < slabs)
      degrees[all.index_of(partition)] = layout.keys()[row].degree;
  const std::vector<Wrapped> sum = characters.combine_rows(layout.n(), std::move(degrees));
  return static_cast<std::uint64_t>(ClassAverage{layout.n()}.of_product(sum, sum, sum));
}

/// The sum of g² over ordered triples equals the sum of the centraliser orders z over the conjugacy classes.
std::uint64_t sum_of_squares(int n) {
  std::uint64_t sum = 0;
  for (const Partition type : Partitions::of(n)) {
    const std::vector<int> factors = centraliser_factors(type);
    sum += std::accumulate(factors.begin(), factors.end(), std::uint64_t{1}, std::multiplies<std::uint64_t>{});
  }
  return sum;
}

bool has_identity_for_squares(const TableJob& job) { return job.is_whole() && !job.layout->is_limited(); }

Fault check_sum(const std::string& name, std::uint64_t claimed, std::uint64_t right) {
  if (claimed == right) return std::nullopt;
  return Rejection{
      "sum_identity", {{"sum", name}}, formatted("the sum '{}' is {}, but must be {}", name, claimed, right)};
}

Fault check_identities(const TableJob& job, const TableAnswer& answer, const Characters& characters) {
  if (has_identity_for_squares(job))
    if (Fault fault = check_sum("squares", answer.squares, sum_of_squares(job.layout->n()))) return fault;
  return check_sum("by_degree", answer.by_degree,
                   sum_by_degree(*job.layout, job.slabs().end, characters) -
                       sum_by_degree(*job.layout, job.slabs().begin, characters));
}

Fault check_witness(const TableJob& job, const TableAnswer& answer, const Characters& characters,
                    const Context& context) {
  if (!job.holds(answer.witness))
    return Rejection{"wrong_max",
                     {{"triple", text_of(answer.witness)}},
                     formatted("the witness {} is not in the table {}", text_of(answer.witness), job.track())};
  const Wide right = coefficients_of({&answer.witness, 1}, characters, context)[0];
  if (right != answer.max) return wrong_value(answer.witness, answer.max, right);
  return std::nullopt;
}

Fault check_peak(const Layout& layout, const Peak& peak, Wide claimed) {
  if (peak.value <= claimed) return std::nullopt;
  const std::string triple = text_of(layout.triple_at(peak.place));
  return Rejection{
      "wrong_max",
      {{"triple", triple}, count_fact("unit", layout.grid().unit_at(peak.place.i, peak.place.j, peak.place.k))},
      formatted("the maximum is not {}: {} has {}", decimal(claimed), triple, decimal(peak.value))};
}

/// Returns the rows that could occur in a triple whose coefficient exceeds `max`, the most likely first. Hölder's
/// inequality rules out the others.
std::vector<std::uint32_t> contenders_for(Wide max, std::span<const double> cube_sums) {
  constexpr double rounding = 1.001;
  const double least = std::pow(static_cast<double>(max + 1), 3) / std::pow(std::ranges::max(cube_sums), 2) / rounding;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < cube_sums.size(); ++row)
    if (cube_sums[row] >= least) rows.push_back(row);
  std::ranges::stable_sort(rows, std::greater<>{}, [&](std::uint32_t row) { return cube_sums[row]; });
  return rows;
}

/// Finds the largest coefficient among those triples of the job whose rows are all in `rows`.
Peak peak_among(std::vector<std::uint32_t> rows, const TableJob& job, const ResidueTable& table,
                const Context& context) {
  if (rows.empty()) return {};
  std::ranges::sort(rows);
  std::vector<RowKey> keys(rows.size());
  std::ranges::transform(rows, keys.begin(), [&](std::uint32_t row) { return job.layout->keys()[row]; });
  const Range all{0, static_cast<std::uint32_t>(rows.size())};
  const Range slabs{static_cast<std::uint32_t>(std::ranges::lower_bound(rows, job.slabs().begin) - rows.begin()),
                    all.end};
  const Box box{slabs, all, all};
  Peak peak = Products{table.with_rows(rows), context}.count({&box, 1}, keys).peak;
  peak.place = {rows[peak.place.i], rows[peak.place.j], rows[peak.place.k], peak.place.minus};
  return peak;
}

/// Chooses the units to recompute, in ascending order.
std::vector<std::uint32_t> draw_units(Range units, const Seed& entropy, Recount recount) {
  if (recount.scope == Recount::Scope::one_unit) return {static_cast<std::uint32_t>(units.begin + recount.number)};
  std::vector<std::uint32_t> drawn(units.size());
  std::iota(drawn.begin(), drawn.end(), units.begin);
  Random{entropy.word(0)}.shuffle(std::span{drawn});
  const std::uint32_t usual = units.size() <= units_of_a_small_table ? units.size() : units_in_a_sample;
  drawn.resize(recount.size(units.size(), usual));
  std::ranges::sort(drawn);
  return drawn;
}

Fault check_units(std::span<const std::uint32_t> units, const TableJob& job, const TableAnswer& answer,
                  const Products& products) {
  std::vector<Box> boxes(units.size());
  std::ranges::transform(units, boxes.begin(), [&](std::uint32_t unit) { return job.layout->box_of(unit); });
  const Counted counted = products.count(boxes, job.layout->keys());
  std::uint64_t squares = 0;
  for (std::size_t at = 0; at < units.size(); ++at) {
    const UnitRecord claimed = answer.units[units[at] - job.units().begin];
    const Tally& right = counted.tallies[at];
    squares += right.squares;
    if (claimed != UnitRecord{right.nonzero, right.checksum})
      return Rejection{"wrong_unit",
                       {count_fact("unit", units[at]), count_fact("band", boxes[at].i.begin / band_slabs)},
                       formatted("unit {} has {} non-zero coefficients and the checksum {}, not {} and {}", units[at],
                                 right.nonzero, right.checksum, claimed.nonzero, claimed.checksum)};
  }
  if (units.size() == job.units().size())
    if (Fault fault = check_sum("squares", answer.squares, squares)) return fault;
  return check_peak(*job.layout, counted.peak, answer.max);
}

Facts evidence_of(const TableJob& job, std::size_t drawn, bool max_is_bounded) {
  const std::size_t units = job.units().size();
  const auto label = [&](bool proved) -> std::string { return proved || drawn == units ? "proved" : "audited"; };
  Facts evidence{
      {"nonzero", label(false)},
      {"max", label(max_is_bounded)},
      {"sum_identities",
       formatted("{} modulo 2^64", has_identity_for_squares(job) ? "squares and by_degree hold" : "by_degree holds")},
      count_fact("units", units),
      count_fact("units_recomputed", drawn)};
  if (drawn == units) {
    evidence.push_back({"error_probability", 0.0});
  } else {
    evidence.push_back({"passes_if_one_unit_is_wrong", chance_to_miss(units, drawn, 1)});
    evidence.push_back({"passes_if_a_tenth_are_wrong", chance_to_miss(units, drawn, divide_up(units, 10))});
  }
  return evidence;
}

}  // namespace

Verdict verify_table(const TableJob& job, const TableAnswer& answer, const Seed& entropy, const Context& context) {
  const Layout& layout = *job.layout;
  if (Fault fault = check_shape(job, answer)) return {.rejection = std::move(fault)};
  if (Fault fault = check_listed_values(job, answer.values, context)) return {.rejection = std::move(fault)};
  const Characters characters{layout.n(), context.threads};
  if (Fault fault = check_identities(job, answer, characters)) return {.rejection = std::move(fault)};
  if (Fault fault = check_witness(job, answer, characters, context)) return {.rejection = std::move(fault)};

  const auto table =
      ResidueTable::make(std::span{layout.representatives()}.first(job.slabs().end), characters, context);
  // If the answer lists every value, all have been checked above, so do not weaken the verdict by sampling.
  const auto drawn = draw_units(job.units(), entropy, answer.values.empty() ? context.recount : Recount::all());
  std::vector<std::uint32_t> contenders;
  if (drawn.size() < job.units().size()) contenders = contenders_for(answer.max, table.cube_sums);
  const bool max_is_bounded = contenders.size() <= most_contenders;
  contenders.resize(std::min(contenders.size(), most_contenders));
  if (Fault fault = check_peak(layout, peak_among(contenders, job, table, context), answer.max))
    return {.rejection = std::move(fault)};
  if (Fault fault = check_units(drawn, job, answer, {table, context})) return {.rejection = std::move(fault)};

  return {.metrics = {count_fact("nonzero", answer.nonzero()),
                      {"max", decimal(answer.max)},
                      {"witness", text_of(answer.witness)}},
          .evidence = evidence_of(job, drawn.size(), max_is_bounded),
          .sampled = drawn.size() < job.units().size()};
}

}  // namespace seedjudge::kronecker
