#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/quality.hpp"
#include "common/report/facts.hpp"

namespace seedjudge {

/// Why a solution is wrong.
struct Rejection {
  std::string code;     ///< A stable identifier for scripts, such as "part_too_heavy".
  Facts where;          ///< The location of the fault, such as {"part", 3}.
  std::string message;  ///< Says where the fault is, what was found and what is allowed.
};

/// The least work that an instance calls for, from which a benchmark derives rates. Zero where there is no such figure.
struct Workload {
  std::uint64_t bytes = 0;  ///< Each input read once, and the answer written once.
  std::uint64_t flops = 0;
};

struct Verdict {
  std::optional<Rejection> rejection;
  /// `ChallengeInfo::better` says whether more or less is better. Absent if the solution is rejected or the challenge
  /// ranks by time.
  std::optional<Quality> quality;
  Facts metrics;
  /// Which check ran and its error probability, where that needs saying. The judge adds the seed that replays it.
  Facts evidence;
  Workload workload;
  /// Only some of the solution's units were recounted, so a fault in another would have passed.
  bool sampled = false;

  [[nodiscard]] bool valid() const { return !rejection; }
  /// A rejection is certain, even if a sample led to it.
  [[nodiscard]] bool proved() const { return !valid() || !sampled; }
};

}  // namespace seedjudge
