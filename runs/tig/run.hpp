#pragma once

#include "arena/pipeline.hpp"
#include "common/report/document.hpp"
#include "runs/store/nonce_list.hpp"
#include "runs/tig/benchmark.hpp"

namespace seedjudge::tig {

inline constexpr std::uint64_t max_nonces = 100'000;

struct RunRequest {
  Benchmark benchmark;
  SolverRequest solver;
  runs::NonceList nonces;
  std::optional<std::uint64_t> bundle_size;  ///< If absent, all nonces are one bundle.
  std::optional<unsigned> jobs;              ///< How many nonces are solved at once, as in a batch.
  std::filesystem::path out;
};

struct NonceResult {
  std::optional<std::int64_t> quality;  ///< Absent if the solution is invalid.
  std::string reason;                   ///< Why it is invalid.
  std::string stderr_tail;              ///< An external solver's output, kept only for the first failure.
  std::string stdout_tail;
  bool resumed = false;  ///< Its output was there already, and was verified again.
  bool time_limited = false;
};

struct RunReport {
  std::string track;
  std::string solver;
  runs::NonceList nonces{0, 1};
  std::vector<NonceResult> results;
  std::uint64_t bundle_size = 0;
  std::vector<std::int64_t> bundle_medians;  ///< One for each bundle, in the order of the nonces.
  std::optional<Digest> root;                ///< TIG's tree needs every nonce from 0 on.

  [[nodiscard]] std::size_t valid() const;
};

/// Solves the nonces that have no output in the folder yet. A solver that fails leaves an empty partition, as in TIG.
RunReport run(const RunRequest& job, const Resources& resources);

/// The document holds a reference to `run`, which must outlive it.
report::Document report_of(const RunReport& run);

}  // namespace seedjudge::tig
