#include "verifier/judge.hpp"

#include "common/report/facts.hpp"
#include "verifier/recount.hpp"

namespace seedjudge {

Judgement Judge::judge(const AnySolution& solution, Timings& timings) const {
  const Context on_cpu{context.threads, Device::cpu, context.progress,
                       resolve_recount(context.recount, challenge, instance)};
  context.progress.update("verifying", 0);
  const Digest hash = timings.measure("hash_solution", [&] { return challenge.hash_solution(solution, on_cpu); });
  const Seed entropy = replay_seed ? *replay_seed : Seed::from_entropy();
  Verdict verdict = timings.measure("verify", [&] { return challenge.verify(instance, solution, entropy, on_cpu); });
  // A receipt covers the evidence, so record there that only a sample was checked.
  if (!verdict.proved() && !find_fact<bool>(verdict.evidence, "complete").has_value())
    verdict.evidence.push_back({"complete", false});
  if (!verdict.evidence.empty()) {
    verdict.evidence.push_back({"verifier_seed", entropy.hex()});
    verdict.evidence.push_back({"replayed", replay_seed.has_value()});
  }
  return {std::move(verdict), hash};
}

Judgement Judge::judge_file(const std::filesystem::path& file, Timings& timings) const {
  context.progress.update("reading the solution", 0);
  try {
    const auto read = [&] { return challenge.read_solution(instance, file, context); };
    return judge(timings.measure("read_solution", read), timings);
  } catch (const MalformedSolution& error) {
    Rejection rejection{.code = "malformed_solution", .message = error.what()};
    if (error.line > 0) rejection.where.push_back({"line", static_cast<std::int64_t>(error.line)});
    return {.verdict = {.rejection = std::move(rejection)}};
  }
}

}  // namespace seedjudge
