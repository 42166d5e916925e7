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

/// Verifies solutions of one instance, always on the CPU.
struct Judge {
  const AnyChallenge& challenge;
  const AnyInstance& instance;
  const Context& context;
  /// Set this to reproduce an earlier check. Otherwise the verifier draws a fresh seed after it has the solution, so
  /// that a solver cannot predict what will be checked.
  std::optional<Seed> replay_seed;

  Judgement judge(const AnySolution& solution, Timings& timings) const;
  /// A malformed file gives a rejection. A file that cannot be opened throws InputError.
  Judgement judge_file(const std::filesystem::path& file, Timings& timings) const;
};

}  // namespace seedjudge
