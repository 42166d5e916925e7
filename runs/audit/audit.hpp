#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runs/audit/replay.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

struct AuditOptions {
  std::optional<std::uint64_t> sample;    ///< How many units to draw, with fresh randomness; by default all.
  std::optional<Digest> root;             ///< The root that was published.
  std::optional<std::string> public_key;  ///< Who must have signed.
  bool partial = false;                   ///< Missing records and solutions are no fault.
  std::optional<ReplayRequest> replay;
};

/// The chance that a sample meets a false unit, if there is one, and if a hundredth of them are false.
struct Detection {
  std::uint64_t population = 0;  ///< The units whose claims could be put to the test.
  double of_one = 0;
  double of_hundredth = 0;
};

struct Audit {
  std::vector<std::string> faults;  ///< The first hundred, each naming its place.
  std::uint64_t fault_count = 0;
  std::vector<std::string> checked;  ///< Sentences on what was checked, and on what was not.
  std::vector<std::string> not_checked;

  std::uint64_t units = 0;             ///< Those with a record.
  std::uint64_t verified = 0;          ///< Solutions that went through the verifier again.
  std::uint64_t replayed = 0;          ///< Units that the solver solved again.
  std::uint64_t hash_only = 0;         ///< Solutions that are present only as hashes.
  std::uint64_t failed = 0;            ///< Units that are recorded as not valid.
  std::uint64_t not_sampled = 0;       ///< Units that a contest passed over.
  std::optional<double> quality_mean;  ///< Of the valid ones, as recorded.
  std::optional<Detection> detection;
  std::optional<Digest> root;
  std::optional<std::string> signer;
  std::optional<Verdict> whole;  ///< The new verdict on a sharded job.
  Facts evidence;                ///< What the verifier says of its check: of the whole, or of the first nonce.
  bool sampled = false;          ///< Only a sample of the nonces was verified, or of a solution's units recounted.
  bool has_gaps = false;         ///< Records or solutions are missing.

  [[nodiscard]] bool passed() const { return fault_count == 0; }
  /// A fault is certain.
  [[nodiscard]] bool proved() const { return !passed() || !(sampled || has_gaps); }
};

/// Checks every stored byte against its hash, the seal against the records and the signature against the seal. Then
/// regenerates the instances and verifies the stored solutions again. `context.recount` goes to the verifier;
/// by default an audit whose recounts would cost too much is refused with an InputError.
Audit audit(const StoredRun& receipt, const AuditOptions& options, const Context& context);

}  // namespace seedjudge::runs
