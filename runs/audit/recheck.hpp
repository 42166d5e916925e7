#pragma once

#include <functional>

#include "runs/store/stored_run.hpp"

// Checks stored verdicts again: in an audit, and before they are reused or signed.
namespace seedjudge::runs {

/// Gets a new verdict on a solution from `judge_by`. For a recorded rejection, it recounts the unit that the rejection
/// names. If it names none and a sample shows no fault, everything is recounted, so a true rejection is always
/// confirmed.
Judgement judge_again(const Verdict& recorded, const Judge& judge,
                      const std::function<Judgement(const Judge&)>& judge_by);

/// How a recorded verdict differs from the one that `judge_again` gave. A later verifier may give more metrics.
std::optional<std::string> contradiction(const Verdict& recorded, const Verdict& found);
/// The same for a sharded job's merged solution, with its hashes.
std::optional<std::string> contradiction(const Record& sealed, const Digest& instance_hash, const Judgement& found);

/// Calls check(0) to check(count - 1). Slow checks run one at a time, which bounds their memory. Once a check turns out
/// to be quick, the rest run in parallel if `may_overlap` is set.
void check_each(std::size_t count, bool may_overlap, std::string_view activity, const Context& context,
                const std::function<void(std::size_t)>& check);

/// Throws InputError unless each `chosen` nonce has its recorded instance hash, and each stored solution gets the same
/// verdict again. A verdict that is recorded as proved is recounted in full. Warns of solutions that are stored only as
/// hashes.
void reverify_nonces(const StoredRun& stored_run, const Context& context,
                     const std::function<bool(std::uint64_t nonce)>& chosen);
/// The same for the verdict on a long job's merged solution.
void reverify_whole(const StoredRun& stored_run, const Record& sealed, const Context& context);

}  // namespace seedjudge::runs
