#include "runs/tig/verify.hpp"

#include "arena/reports.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "runs/tig/json_text.hpp"
#include "runs/tig/solution_string.hpp"
#include "verifier/hypergraph/verify.hpp"

namespace seedjudge::tig {

std::string solution_string_from(const std::string& argument) {
  if (argument == "-") return read_text(argument);
  return names_json_file(argument) ? JsonObject::from_file(argument).text("solution") : argument;
}

Verification verify(const Benchmark& benchmark, std::uint64_t nonce, std::string_view solution,
                    const Resources& resources) {
  const Settings track = benchmark.track();
  Verification verification;
  try {
    verification.partition = decode_solution(solution);
  } catch (const FormatError& error) {
    verification.verdict.rejection = {.code = "malformed_solution", .message = error.what()};
    return verification;
  }
  const InstanceRequest instance{find_challenge(hypergraph::Partitioning::name), track, benchmark.seed(nonce)};
  verification.verdict =
      seedjudge::verify(instance, AnySolution::holding(verification.partition), resources).judgement->verdict;
  return verification;
}

report::Document report_of(const Verification& verification, bool verbose) {
  const Verdict& verdict = verification.verdict;
  if (!verdict.valid()) return report::plain("", fields_of(verdict));
  std::string parts;
  if (verbose)
    for (const hypergraph::PartId part : verification.partition)
      parts += formatted("{}{}", parts.empty() ? "" : ", ", part);
  return report::plain(
      formatted("{}quality: {}\n", verbose ? formatted("partition: [{}]\n", parts) : "", verdict.quality->text()),
      fields_of(verdict));
}

}  // namespace seedjudge::tig
