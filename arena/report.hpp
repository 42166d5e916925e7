#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "arena/outcome.hpp"
#include "challenges/challenge.hpp"
#include "common/system/clock.hpp"
#include "common/text.hpp"
#include "verifier/judge.hpp"

namespace seedjudge {

/// How a solver was run, and what it says of the run.
struct SolverRun {
  std::string name;  ///< "exec" for an external solver.
  Settings settings;
  Seed seed;
  std::optional<Seconds> time_limit;
  bool time_limited = false;
  Facts notes;
  Outcome outcome = Outcome::answered;
  std::string failure;                 ///< Why there is no solution, in a sentence.
  std::optional<std::string> command;  ///< An external solver's, as the user gave it.
  bool sandboxed = false;
  std::string stderr_tail;  ///< The last of what it wrote there, with control characters replaced.
  std::string stdout_tail;

  /// Both tails, each starting on a new line, to follow a message.
  [[nodiscard]] std::string last_words() const {
    std::string text;
    for (const std::string_view tail : {trim(stdout_tail), trim(stderr_tail)})
      if (!tail.empty()) text += concat('\n', tail);
    return text;
  }
};

/// All that a job found out.
struct Report {
  std::string challenge;
  std::optional<Seed> seed;
  std::optional<std::uint64_t> nonce;
  Description instance;
  Device device = Device::cpu;  ///< Where the solver ran or, without one, where the instance was made.
  unsigned threads = 1;
  std::optional<SolverRun> solver;
  std::optional<Judgement> judgement;
  std::optional<std::filesystem::path> written;
  Timings timings;  ///< By the judge's clock.
  Facts run;        ///< The folder and Merkle root of a long job.

  [[nodiscard]] bool rejected() const { return judgement && !judgement->verdict.valid(); }
};

}  // namespace seedjudge
