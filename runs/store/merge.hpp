#pragma once

#include <functional>
#include <span>

#include "common/context.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

struct MergeOptions {
  /// Which units keep their solutions; by default all. The others keep only the hash, and the root stays the same.
  std::function<bool(std::uint64_t unit)> keeps_solution;
  std::optional<SigningKey> key;  ///< Without one, a signature that still holds is kept.
  bool mixes_builds = false;      ///< The parts may come from several builds of a built-in solver.
};

/// Throws InputError if the file `archive` is a tar archive that holds anything that `successor` does not.
void require_no_loss(const std::filesystem::path& archive, const StoredRun& successor);

/// Joins parts of one job into a finished run with a manifest, which is written atomically: as an archive if `out` ends
/// in .tar, and otherwise as a directory. So it also archives or extracts a single run. Throws InputError for a gap,
/// another job, damage or disagreement, and if the verifier contradicts a result that the new manifest or signature
/// would cover.
Manifest merge_runs(std::span<const StoredRun> parts, const std::filesystem::path& out, const MergeOptions& options,
                    const Context& context);

}  // namespace seedjudge::runs
