#pragma once

#include <functional>

#include "runs/store/stored_run.hpp"

// Putting stored verdicts to the test: in an audit, and before they are reused or signed.
namespace seedjudge::runs {

/// Has `judge_by` pass a new verdict on a solution. A recorded rejection is looked for where it was found, and if it
/// names no unit and is not found there, everywhere. So a true one is never missed.
Judgement judge_again(const Verdict& recorded, const Judge& judge,
                      const std::function<Judgement(const Judge&)>& judge_by);

/// How a recorded verdict differs from the one that `judge_again` gave. A later verifier may give more metrics.
std::optional<std::string> contradiction(const Verdict& recorded, const Verdict& found);
/// The same for a sharded job's merged solution, with its hashes.
std::optional<std::string> contradiction(const Record& sealed, const Digest& instance_hash, const Judgement& found);

/// Calls check(0) to check(count - 1). Quick units are small, and go side by side if they may. Slow ones take all
/// threads each, and memory for one.
void check_each(std::size_t count, bool may_overlap, std::string_view activity, const Context& context,
                const std::function<void(std::size_t)>& check);

/// Throws InputError unless each `chosen` nonce has its recorded instance, and each stored solution earns its verdict
/// again. A verdict that claims to be proved is recounted in full. Warns of solutions that are only hashes.
void require_true_nonces(const StoredRun& receipt, const Context& context,
                         const std::function<bool(std::uint64_t nonce)>& chosen);
/// The same for the verdict on a sharded job.
void require_true_whole(const StoredRun& receipt, const Record& sealed, const Context& context);

}  // namespace seedjudge::runs
