#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "contest/store/queue.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

class VerifierProcess;

/// Works through the queue with several verifier processes. One entrant may occupy all but one of them.
class VerifierPool {
 public:
  using PresentRules = std::function<const ContestRules&()>;

  /// `command` starts a process that calls `verify_for_server`.
  VerifierPool(PresentRules rules, Store& store, const std::vector<std::string>& command, unsigned verifiers);

  /// Tells the verifiers that there may be a new task.
  void wake();

 private:
  void work(VerifierProcess& verifier, const std::stop_token& stop);
  /// Returns whether there was a task and its outcome was stored.
  bool do_task(VerifierProcess& verifier, const std::stop_token& stop);
  std::optional<QueuedSolution> take_task(const ContestRules& rules);
  void carry_out(const QueuedSolution& task, const Board& board, VerifierProcess& verifier,
                 const std::stop_token& stop);
  std::uint64_t wakes();

  PresentRules rules_;
  Store& store_;
  std::int64_t most_each_;
  std::mutex running_mutex_;
  std::map<std::int64_t, std::int64_t> running_;  ///< The entrant of each task.
  std::mutex wakes_mutex_;
  std::condition_variable_any woken_;
  std::uint64_t wakes_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace seedjudge::contest
