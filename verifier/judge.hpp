#pragma once

#include <filesystem>
#include <optional>

#include "challenges/any_challenge.hpp"
#include "common/system/clock.hpp"

namespace seedjudge {

struct Judgement {
  Verdict verdict;
  std::optional<Digest> solution_hash;  ///< Absent if the solution was too malformed to read.
};

/// Passes verdicts on solutions of one instance, on the CPU.
struct Judge {
  const AnyChallenge& challenge;
  const AnyInstance& instance;
  const Context& context;
  /// Repeats an earlier check. Without it the verifier's randomness is drawn once the solution is fixed, which is what
  /// keeps a solver from aiming at it.
  std::optional<Seed> replay_seed;

  Judgement judge(const AnySolution& solution, Timings& timings) const;
  /// A malformed file is rejected. One that cannot be opened is an InputError.
  Judgement judge_file(const std::filesystem::path& file, Timings& timings) const;
};

}  // namespace seedjudge
