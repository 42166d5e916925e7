#pragma once

#include <filesystem>
#include <optional>

#include "arena/outcome.hpp"
#include "arena/sandbox/limits.hpp"
#include "common/text.hpp"
#include "verifier/judge.hpp"

namespace seedjudge {

inline std::string usual_tail_of(const std::string& log) {
  return log.substr(log.size() - std::min(log.size(), usual_tail_bytes));
}

/// One run of a solver on one instance, before any verdict.
struct SolverRun {
  /// An answer that the solver saved while it worked. The pipeline verifies it, and then keeps only its quality.
  struct Save {
    Seconds time{};                       ///< By the judge's clock, from the solver's start.
    std::optional<AnySolution> solution;  ///< Absent if it could not be read.
    std::optional<Quality> quality;       ///< Absent if it is not valid.
  };

  std::string name;  ///< "exec" for a command.
  Settings settings;
  Seed seed;
  std::optional<Seconds> time_limit;
  bool time_limited = false;
  Facts notes;  ///< What the solver says of its own run.
  Outcome outcome = Outcome::answered;
  std::string failure;                 ///< Why there is no solution, in a sentence.
  std::optional<std::string> command;  ///< An external solver's, as the user gave it.
  std::optional<Digest> folder_hash;   ///< The identity of a solver folder.
  bool sandboxed = false;
  std::string stderr_tail;  ///< The last of what it wrote there, with control characters replaced.
  std::string stdout_tail;
  /// There is one if the outcome is `answered`, and there may be one after a time-out.
  std::optional<AnySolution> solution;
  Seconds seconds{};  ///< By the judge's clock.
  Device device = Device::cpu;
  std::optional<DeviceCost> device_cost;              ///< A linked solver's own claim.
  std::vector<Save> saves;                            ///< The oldest first. They are kept only where quality ranks.
  std::optional<std::string> unreadable_answer;       ///< The file of a garbled answer, unless it is very large.
  ErrorCode failure_code = ErrorCode::solver_failed;  ///< That of the SolverError which a linked solver threw.

  /// For a caller that cannot go on without the solution.
  [[nodiscard]] ErrorCode error_code() const {
    if (outcome == Outcome::timed_out) return ErrorCode::time_limit;
    return outcome == Outcome::out_of_memory ? ErrorCode::out_of_memory : failure_code;
  }

  /// The notes, followed by the device cost if there is one.
  [[nodiscard]] Facts claims() const {
    Facts facts = notes;
    if (!device_cost) return facts;
    facts.push_back({"resident_seconds", device_cost->time.count()});
    facts.push_back({"peak_device_bytes", static_cast<std::int64_t>(device_cost->peak_bytes)});
    return facts;
  }

  /// Both tails, each starting on a new line, to follow a message.
  [[nodiscard]] std::string output_tails() const {
    std::string text;
    for (const std::string& tail : {usual_tail_of(stdout_tail), usual_tail_of(stderr_tail)})
      if (!trim(tail).empty()) text += concat('\n', trim(tail));
    return text;
  }
};

/// All that the pipeline found out about one instance. Steps that were not taken leave their parts empty.
struct Result {
  std::string challenge;
  std::optional<Digest> challenge_hash;  ///< That of a challenge folder.
  std::optional<Seed> seed;
  std::optional<std::uint64_t> nonce;
  Description instance;
  Device device = Device::cpu;  ///< Where the solver ran or, without a solver, where the instance was made.
  unsigned threads = 1;
  std::optional<SolverRun> solver;
  std::optional<Judgement> judgement;
  std::optional<std::filesystem::path> written;
  Timings timings;  ///< By the judge's clock.
  Facts run;        ///< The directory and Merkle root of a long job.

  [[nodiscard]] bool rejected() const { return judgement && !judgement->verdict.valid(); }
  /// The solver's answer, valid or not, in the challenge's own type. Throws std::bad_optional_access if there is none.
  template <Challenge C>
  [[nodiscard]] const typename C::Solution& solution() const {
    return solver.value().solution.value().template as<typename C::Solution>();
  }
};

}  // namespace seedjudge
