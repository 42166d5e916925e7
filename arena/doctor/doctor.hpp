#pragma once

#include <string>
#include <vector>

#include "arena/pipeline.hpp"
#include "common/report/document.hpp"

namespace seedjudge {

enum class Health {
  ok,
  lacking,  ///< Something is missing or doubtful, but what can run gives right results.
  failed,
};

constexpr std::string_view name_of(Health health) {
  return health == Health::ok ? "ok" : health == Health::lacking ? "lacking" : "failed";
}

struct Finding {
  std::string topic;
  Health health = Health::ok;
  std::string detail;
  std::string advice;  ///< Empty if there is nothing to do.
};

/// What this machine has and lacks, then `check_on_gpu` for each challenge if there is a GPU. The GPU is left alone if
/// the CPU is demanded, and its lack is a failure if it is demanded.
std::vector<Finding> examine_machine(const Resources& resources);

/// Whether nothing has failed.
bool is_healthy(const std::vector<Finding>& findings);
report::Document report_of(const std::vector<Finding>& findings);

/// On the challenge's first standard track: the GPU must generate the instance that the CPU does, and the answer of
/// the best solver for the GPU must verify. A generator that tests the hardware itself is heard through its warnings.
Finding check_on_gpu(const AnyChallenge& challenge, ThreadPool& threads);

}  // namespace seedjudge
