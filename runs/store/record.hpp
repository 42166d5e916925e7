#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "common/system/clock.hpp"
#include "verifier/judge.hpp"

namespace seedjudge::runs {

/// The position of a solution in its journal's .solutions file.
struct StoredSolution {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  Digest file_hash;
};

/// Debugging information for the solver's developer. No hash or signature covers it.
struct Trace {
  /// An answer that the solver saved while it worked.
  struct Save {
    Seconds time{};                  ///< By the judge's clock.
    std::optional<Quality> quality;  ///< Absent if the answer was not valid.
  };

  std::string stdout_tail;
  std::string stderr_tail;
  std::vector<Save> saves;
};

/// The outcome of a nonce that a contest did not sample. Its record claims nothing, not even an instance hash.
inline constexpr std::string_view not_sampled = "not_sampled";

/// The result of one work item of a job.
struct Record {
  std::uint64_t unit = 0;            ///< The nonce, or the shard's number.
  Digest instance_hash;              ///< For a shard, that of the whole instance.
  std::string outcome = "answered";  ///< How the solver ended.
  /// A solver that gave no answer has a rejection whose code is its outcome, and no solution hash. A shard is not
  /// verified on its own, so it has the hash alone.
  Judgement judgement;
  bool time_limited = false;
  Timings timings;                       ///< By the judge's clock.
  Facts notes;                           ///< The solver's own claims.
  Facts machine;                         ///< "cpu", "gpu", "device", "threads", "system", "version".
  std::optional<StoredSolution> stored;  ///< Set by the reader. Absent if the run has only the solution's hash.
  /// A rejected answer, kept only for inspection. Unlike a stored solution it is not evidence, since an answer may be
  /// rejected for a reason that its file does not show.
  std::optional<StoredSolution> rejected;
  Trace trace;

  [[nodiscard]] bool valid() const { return judgement.verdict.valid(); }
};

/// A record's Merkle leaf. It covers what is reproducible: the job, the unit, both hashes, whether the solution is
/// valid, and if so its quality and metrics.
Digest leaf_of(const Digest& job_hash, const Record& record);
/// A hash of the rest of the record, except for its trace and for where and whether the solution is stored.
Digest details_of(const Record& record);
/// The Merkle root of the leaves of all units, in order.
Digest root_of(std::span<const Digest> leaves);

}  // namespace seedjudge::runs
