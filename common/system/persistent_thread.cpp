#include "common/system/persistent_thread.hpp"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <queue>
#include <thread>

namespace seedjudge {
namespace {

class PersistentThreads {
 public:
  /// Never destroyed, as its threads outlive main(). A forked child has none of them, so it starts afresh.
  static PersistentThreads& of_process() {
    static PersistentThreads* current = [] {
      pthread_atfork(nullptr, nullptr, [] { current = new PersistentThreads; });
      return new PersistentThreads;
    }();
    return *current;
  }

  std::future<void> run(std::function<void()> task) {
    const std::lock_guard lock{mutex_};
    if (idle_ == orders_.size()) {
      std::thread{[this] { serve(); }}.detach();
      ++idle_;
    }
    orders_.push({std::move(task), {}});
    ordered_.notify_one();
    return orders_.back().done.get_future();
  }

 private:
  struct Order {
    std::function<void()> task;
    std::promise<void> done;
  };

  /// The program may later wait for these signals with sigwait, which works only if every thread blocks them.
  static void leave_stop_signals_to_others() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  }

  [[noreturn]] void serve() {
    leave_stop_signals_to_others();
    for (std::unique_lock lock{mutex_};;) {
      ordered_.wait(lock, [this] { return !orders_.empty(); });
      Order order = std::move(orders_.front());
      orders_.pop();
      --idle_;
      lock.unlock();
      order.task();
      lock.lock();
      // Count this thread as idle before waking the caller, so that the caller's next task reuses it.
      ++idle_;
      order.done.set_value();
    }
  }

  std::mutex mutex_;
  std::condition_variable ordered_;
  std::queue<Order> orders_;
  std::size_t idle_ = 0;
};

}  // namespace

std::future<void> run_on_persistent_thread(std::function<void()> task) {
  return PersistentThreads::of_process().run(std::move(task));
}

}  // namespace seedjudge
