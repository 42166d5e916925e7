#pragma once

#include "arena/request.hpp"
#include "contest/worker/job_report.hpp"

// One job, from the entry's source to its report. A worker has each done by a process of its own, which knows no token.
namespace seedjudge::contest {

/// The most that an entry's build may leave in its folder.
inline constexpr std::uint64_t max_built_bytes = 512 << 20;

/// Where a worker and that process leave things for each other.
struct JobFolder {
  std::filesystem::path root;

  [[nodiscard]] std::filesystem::path order() const { return root / "order.json"; }
  [[nodiscard]] std::filesystem::path source() const { return root / "source.tar"; }
  /// The inputs lie beside the jobs' folders, as they are downloaded only once.
  [[nodiscard]] std::filesystem::path file_of(const Input& input) const {
    return root.parent_path() / input.hash.hex() / input.file.filename();
  }
  [[nodiscard]] std::filesystem::path solution(const Digest& hash) const { return root / hash.hex(); }
  [[nodiscard]] std::filesystem::path report() const { return root / "report.json"; }
};

void write_order(const JobFolder& folder, const JobOrder& order, const Isolation& isolation);

/// Builds the solver and runs it in the sandbox, verifies its answers outside, and writes the report. Whatever the
/// solver does wrong is in the report. A fault of the machine, the rules or the challenge is thrown.
void judge_job(const JobFolder& folder, const Resources& resources);

}  // namespace seedjudge::contest
