#include "runs/tig/verify.hpp"

#include "arena/json.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/registry.hpp"
#include "runs/tig/json_text.hpp"
#include "runs/tig/solution_string.hpp"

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

std::string verification_json(const Verification& verification) {
  const Verdict& verdict = verification.verdict;
  if (verdict.valid())
    return facts_json({{"valid", true}, {"proved", verdict.proved()}, {"quality", *verdict.quality}});
  return facts_json({{"valid", false},
                     {"proved", verdict.proved()},
                     {"reason", verdict.rejection->message},
                     {"code", verdict.rejection->code}});
}

}  // namespace seedjudge::tig
