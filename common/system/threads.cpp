#include "common/system/threads.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "common/error.hpp"
#include "common/system/persistent_thread.hpp"
#include "common/system/waiting.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

thread_local const std::function<void()>* look_while_waiting = nullptr;

}  // namespace

WhileWaiting::WhileWaiting(std::function<void()> look) : look_{std::move(look)}, outer_{look_while_waiting} {
  look_while_waiting = &look_;
}

WhileWaiting::~WhileWaiting() { look_while_waiting = outer_; }

unsigned available_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

class ThreadPool::Workers {
 public:
  ~Workers() {
    {
      const std::lock_guard lock{mutex_};
      stopping_ = true;
    }
    changed_.notify_all();
    for (const std::future<void>& thread : threads_) thread.wait();
  }

  void add_thread() {
    threads_.push_back(run_on_persistent_thread([this] {
      std::unique_lock lock{mutex_};
      help_until(lock, /*oldest_job=*/0, [this] { return stopping_; });
    }));
  }

  void run(std::size_t count, const std::function<void(std::size_t)>& task) {
    std::unique_lock lock{mutex_};
    Job job{.task = task, .count = count, .number = jobs_begun_++};
    open_jobs_.push_back(&job);
    changed_.notify_all();
    work_on(job, lock);
    // While it waits, this thread helps only with newer jobs, which bounds its stack by the depth of nesting.
    help_until(lock, job.number, [&job] { return job.threads_inside == 0; });
    if (job.failure) std::rethrow_exception(job.failure);
  }

 private:
  struct Job {
    const std::function<void(std::size_t)>& task;
    std::size_t count;
    std::size_t number;
    std::atomic<std::size_t> next = 0;
    unsigned threads_inside = 0;
    std::exception_ptr failure;
  };

  template <class Done>
  void help_until(std::unique_lock<std::mutex>& lock, std::size_t oldest_job, Done done) {
    while (!done()) {
      const auto job = std::ranges::find_if(open_jobs_, [&](const Job* open) { return open->number >= oldest_job; });
      if (job != open_jobs_.end())
        work_on(**job, lock);
      else if (look_while_waiting != nullptr)
        changed_.wait_for(lock, std::chrono::milliseconds{50});
      else
        changed_.wait(lock);
      if (look_while_waiting == nullptr) continue;
      lock.unlock();
      (*look_while_waiting)();
      lock.lock();
    }
  }

  void work_on(Job& job, std::unique_lock<std::mutex>& lock) {
    ++job.threads_inside;
    lock.unlock();
    std::exception_ptr failure;
    try {
      for (std::size_t index = job.next++; index < job.count; index = job.next++) {
        job.task(index);
        if (look_while_waiting != nullptr) (*look_while_waiting)();
      }
    } catch (...) {
      failure = std::current_exception();
      job.next = job.count;
    }
    lock.lock();
    if (failure) job.failure = failure;
    std::erase(open_jobs_, &job);
    if (--job.threads_inside == 0) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Job*> open_jobs_;
  std::size_t jobs_begun_ = 0;
  bool stopping_ = false;
  std::vector<std::future<void>> threads_;
};

ThreadPool::ThreadPool(unsigned threads) : size_{std::max(1U, threads)}, workers_{std::make_unique<Workers>()} {
  try {
    for (unsigned started = 1; started < size_; ++started) workers_->add_thread();
  } catch (const std::system_error& error) {
    throw MachineError{ErrorCode::process_failed, formatted("cannot start {} threads: {}", size_, error.what())};
  }
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (size_ > 1 && count > 1) return workers_->run(count, task);
  for (std::size_t index = 0; index < count; ++index) task(index);
}

}  // namespace seedjudge
