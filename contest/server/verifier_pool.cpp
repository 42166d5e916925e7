#include "contest/server/verifier_pool.hpp"

#include "contest/server/log.hpp"
#include "contest/server/verifier_process.hpp"

namespace seedjudge::contest {

VerifierPool::VerifierPool(PresentRules rules, Store& store, const std::vector<std::string>& command,
                           unsigned verifiers)
    : rules_{std::move(rules)}, store_{store}, most_each_{std::max(verifiers - 1, 1U)}, threads_(verifiers) {
  for (std::jthread& thread : threads_)
    thread = std::jthread{[this, command](const std::stop_token& stop) {
      VerifierProcess verifier{command};
      work(verifier, stop);
    }};
}

void VerifierPool::wake() {
  const std::lock_guard lock{wakes_mutex_};
  ++wakes_;
  woken_.notify_all();
}

std::uint64_t VerifierPool::wakes() {
  const std::lock_guard lock{wakes_mutex_};
  return wakes_;
}

std::optional<QueuedSolution> VerifierPool::take_task(const ContestRules& rules) {
  const std::lock_guard lock{running_mutex_};
  auto task = store_.write_lazily(
      [&](Database& database) { return start_task(database, rules, running_, most_each_, current_instant()); });
  if (task) running_[task->id] = task->attempt.entrant.id;
  return task;
}

bool VerifierPool::do_task(VerifierProcess& verifier, const std::stop_token& stop) {
  std::optional<QueuedSolution> task;
  bool done = false;
  try {
    const ContestRules& rules = rules_();
    task = take_task(rules);
    if (task) carry_out(*task, rules.board(task->attempt.board), verifier, stop);
    done = task.has_value();
  } catch (const std::exception& error) {
    // The disk may be full, for example. The task is still in the queue, and no failure counts against it.
    log_line({{"error", error.what()}});
  }
  if (task) {
    const std::lock_guard lock{running_mutex_};
    running_.erase(task->id);
  }
  return done;
}

void VerifierPool::work(VerifierProcess& verifier, const std::stop_token& stop) {
  // Poll as well: tasks become due as time passes, and the organiser's commands add some, without calling `wake`.
  constexpr std::chrono::seconds longest_sleep{1};
  while (!stop.stop_requested()) {
    const std::uint64_t seen = wakes();
    if (do_task(verifier, stop)) continue;
    std::unique_lock lock{wakes_mutex_};
    woken_.wait_for(lock, stop, longest_sleep, [&] { return wakes_ != seen; });
  }
}

void VerifierPool::carry_out(const QueuedSolution& task, const Board& board, VerifierProcess& verifier,
                             const std::stop_token& stop) {
  const auto outcome = verifier.verify(board.instance(task.attempt.seed, task.nonce),
                                       store_.folder().uploads() / task.upload, board.verify_time, stop, board.recount);
  if (const auto* record = std::get_if<runs::Record>(&outcome))
    return store_.write_lazily([&](Database& database) { finish_task(database, task, *record, current_instant()); });
  if (stop.stop_requested()) return;
  const auto& cause = std::get<std::string>(outcome);
  log_line({{"error", "the verifier failed: " + cause}, {"attempt", task.attempt.id}, {"nonce", task.nonce}});
  store_.write_lazily([&](Database& database) { fail_task(database, task, cause, current_instant()); });
}

}  // namespace seedjudge::contest
