// The verdict on Kronecker coefficients. A list is computed again, a block gets Freivalds' check, and a table is
// recounted in verify_table.cpp. The verifier computes its own characters, and takes only the answer from the solver.
//
// Besides this folder, a verdict rests on these parts of challenges/kronecker/, which the solvers use too:
//  - partitions.* and characters.* give the characters, and single coefficients.
//  - table/ cuts a table into units, and tallies them by exact products of the characters.
#include "verifier/kronecker/verify.hpp"

#include <algorithm>

#include "challenges/kronecker/challenge.hpp"
#include "challenges/kronecker/characters.hpp"
#include "challenges/kronecker/table/products.hpp"
#include "challenges/registry.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"
#include "verifier/kronecker/freivalds.hpp"

namespace seedjudge::kronecker {
namespace {

const ChallengeRegistration<Kronecker> registration;

Rejection wrong_value_at(std::size_t index, const Triple& triple, Wide claimed, Wide right) {
  Rejection rejection = wrong_value(triple, claimed, right);
  rejection.where.push_back(count_fact("index", index));
  return rejection;
}

Verdict wrong_count(std::size_t found, std::size_t wanted) {
  return {.rejection =
              Rejection{.code = "wrong_shape", .message = formatted("there are {} values, not {}", found, wanted)}};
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

/// Recomputes every value.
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

/// Freivalds' check, modulo a random prime.
Verdict verify_block(const BlockJob& job, std::span<const Wide> values, const Seed& entropy, const Context& context) {
  if (values.size() != job.size()) return wrong_count(values.size(), job.size());
  const Characters characters{job.n(), context.threads};
  if (const auto at = find_wrong_value(job, values, characters, entropy, context)) {
    const Triple triple = job.triple_at(*at);
    const Wide right = coefficients_of({&triple, 1}, characters, context)[0];
    return {.rejection = wrong_value_at(*at, triple, values[*at], right)};
  }
  return {.metrics = statistics_of(values, [&](std::size_t at) { return job.triple_at(at); }),
          .evidence = proof_by("freivalds", freivalds_error_probability)};
}

}  // namespace

Rejection wrong_value(const Triple& triple, Wide claimed, Wide right) {
  return {"wrong_value",
          {{"triple", text_of(triple)}},
          formatted("the coefficient of {} is {}, not {}", text_of(triple), decimal(right), decimal(claimed))};
}

Verdict Kronecker::verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                          const Context& context) {
  const auto* table = std::get_if<TableJob>(&instance);
  if ((table != nullptr) != std::holds_alternative<TableAnswer>(solution))
    return {.rejection = Rejection{.code = "wrong_shape", .message = "this answers another kind of job"}};
  if (table != nullptr) return verify_table(*table, std::get<TableAnswer>(solution), entropy, context);
  const std::span<const Wide> values = std::get<Coefficients>(solution).values;
  if (const auto* list = std::get_if<ListJob>(&instance)) return verify_list(*list, values, context);
  return verify_block(std::get<BlockJob>(instance), values, entropy, context);
}

Seconds Kronecker::recount_cost(const Instance& instance) {
  const auto* table = std::get_if<TableJob>(&instance);
  return table != nullptr ? cost_of_all_units(*table) : Seconds{};
}

std::optional<std::uint64_t> Kronecker::unit_named_by(const Instance& instance, const Rejection& rejection) {
  const auto* table = std::get_if<TableJob>(&instance);
  const auto unit = find_fact<std::int64_t>(rejection.where, "unit");
  if (table == nullptr || !unit || *unit < table->units().begin || *unit >= table->units().end) return std::nullopt;
  return *unit - table->units().begin;
}

}  // namespace seedjudge::kronecker
