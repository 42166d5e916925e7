#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runs/audit/replay.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

struct AuditOptions {
  std::optional<std::uint64_t> sample;    ///< How many nonces or shards to draw at random; by default all.
  std::optional<Digest> root;             ///< The published Merkle root, which the run must have.
  std::optional<std::string> public_key;  ///< The key that must have signed the run.
  bool partial = false;                   ///< Tolerates missing records and solutions.
  std::optional<ReplayRequest> replay;
};

/// The probability that the sample includes a false record: if exactly one is false, and if 1% are.
struct Detection {
  std::uint64_t population = 0;  ///< The number of work items that could have been checked.
  double of_one = 0;
  double of_hundredth = 0;
};

struct Audit {
  std::vector<std::string> faults;  ///< The first hundred faults, each with its location.
  std::uint64_t fault_count = 0;
  std::vector<std::string> checked;  ///< Sentences on what was checked, and on what was not.
  std::vector<std::string> not_checked;

  std::uint64_t units = 0;             ///< Work items that have a record.
  std::uint64_t verified = 0;          ///< Solutions that went through the verifier again.
  std::uint64_t replayed = 0;          ///< Work items that the solver solved again.
  std::uint64_t hash_only = 0;         ///< Solutions that are present only as hashes.
  std::uint64_t failed = 0;            ///< Work items that are recorded as not valid.
  std::uint64_t not_sampled = 0;       ///< Nonces that a contest left out of its sample.
  std::optional<double> quality_mean;  ///< The recorded mean quality of the valid solutions.
  std::optional<Detection> detection;
  std::optional<Digest> root;
  std::optional<std::string> signer;
  std::optional<Verdict> whole;  ///< The new verdict on a long job's merged solution.
  /// The verifier's account of its check, for the merged solution or for the first nonce.
  Facts evidence;
  /// Set if only a sample of the nonces was verified, or only a sample of a solution was recounted.
  bool sampled = false;
  bool has_gaps = false;  ///< Records or solutions are missing.

  [[nodiscard]] bool passed() const { return fault_count == 0; }
  /// Whether the result is certain. A failure always is, and a pass only if nothing was sampled or missing.
  [[nodiscard]] bool proved() const { return !passed() || !(sampled || has_gaps); }
};

/// Checks every stored byte against its hash, the manifest against the records and the signature against the manifest.
/// Then regenerates the instances and verifies the stored solutions again. `context.recount` goes to the verifier; by
/// default an audit whose recounts would cost too much is refused with an InputError.
Audit audit(const StoredRun& stored_run, const AuditOptions& options, const Context& context);

}  // namespace seedjudge::runs
