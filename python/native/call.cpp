#include "python/native/call.hpp"

#include <pthread.h>
#include <unistd.h>

#include <thread>

#include "arena/challenge/open.hpp"
#include "arena/device_choice.hpp"
#include "common/system/persistent_thread.hpp"
#include "common/system/waiting.hpp"

namespace seedjudge::python {
namespace {

/// Thread pools that no call is using, since starting one costs more than a small job. The GIL guards them. A forked
/// child has none of their threads, so it starts afresh.
using Pools = std::vector<std::unique_ptr<ThreadPool>>;
Pools* idle_pools = nullptr;

class BorrowedPool {
 public:
  explicit BorrowedPool(unsigned threads) {
    const auto idle = std::ranges::find(*home_, threads, &ThreadPool::size);
    if (idle == home_->end()) {
      pool_ = std::make_unique<ThreadPool>(threads);
      return;
    }
    pool_ = std::move(*idle);
    home_->erase(idle);
  }
  ~BorrowedPool() {
    constexpr std::size_t most_idle = 8;
    home_->push_back(std::move(pool_));
    if (home_ == idle_pools && home_->size() > most_idle) home_->erase(home_->begin());
  }
  BorrowedPool(const BorrowedPool&) = delete;
  BorrowedPool& operator=(const BorrowedPool&) = delete;

  ThreadPool& operator*() const { return *pool_; }

 private:
  Pools* home_ = idle_pools;
  std::unique_ptr<ThreadPool> pool_;
};

/// A daemon thread may still be in a call when Python exits, and would then abort the process by asking for the GIL. So
/// the exit cancels such calls and waits for them. The GIL guards the count.
std::atomic<std::thread::id> exiting_thread;
int calls_under_way = 0;

bool is_left_behind(std::thread::id caller) {
  const std::thread::id exiting = exiting_thread;
  return exiting != std::thread::id{} && exiting != caller;
}

/// In a thread, this exception ends it without a word.
void end_thread_if_left_behind() {
  if (!is_left_behind(std::this_thread::get_id())) return;
  PyErr_SetNone(PyExc_SystemExit);
  throw nb::python_error{};
}

void end_calls() {
  // A Python function cannot be cancelled, and must not keep the process for ever.
  constexpr Seconds patience{30};
  exiting_thread = std::this_thread::get_id();
  for (const Stopwatch waited; calls_under_way > 0 && waited.elapsed() < patience;) {
    const nb::gil_scoped_release released;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

struct CountedCall {
  CountedCall() {
    end_thread_if_left_behind();
    ++calls_under_way;
  }
  ~CountedCall() { --calls_under_way; }
  CountedCall(const CountedCall&) = delete;
  CountedCall& operator=(const CountedCall&) = delete;
};

/// Takes progress from any thread. Only the caller's thread passes it on to Python.
class Watch final : public Progress {
 public:
  static constexpr Seconds pause{0.1};

  explicit Watch(const Options& options) : choice_{options["progress"]}, function_{options["function"]} {}

  void update(std::string_view activity, double fraction) override {
    {
      const std::lock_guard lock{mutex_};
      activity_ = activity;
      fraction_ = fraction > 0 ? std::min(fraction, 1.0) : 0;
    }
    heartbeat();
  }
  void heartbeat() override {
    if (std::this_thread::get_id() == caller_) look_if_due();
    if (stop_.stop_requested() || is_left_behind(caller_)) throw Cancelled{};
  }
  void warn(std::string_view message) override {
    const std::lock_guard lock{mutex_};
    warnings_.emplace_back(message);
  }

  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

  void look_if_due() {
    if (stopwatch_.elapsed() >= next_look_) look();
  }

  /// Runs the signal handlers, and shows the progress. If either raises an exception, the work is to stop.
  void look() {
    if (interruption_) return;
    const nb::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error{};
      if (!display_) display_ = helpers().attr("Display")(choice_ ? choice_ : nb::none());
      std::unique_lock lock{mutex_};
      const std::string activity = activity_;
      const double fraction = fraction_;
      lock.unlock();
      display_.attr("update")(to_str(activity), fraction, stopwatch_.elapsed().count());
      give_warnings();
    } catch (const nb::python_error&) {
      interruption_ = std::current_exception();
      stop_.request_stop();
      if (function_) function_.attr("interrupt")();
    }
    next_look_ = stopwatch_.elapsed() + pause;
  }

  /// Call it with the GIL, once the work has ended.
  void finish() {
    if (display_) display_.attr("close")();
    if (interruption_) std::rethrow_exception(interruption_);
    give_warnings();
  }

 private:
  static nb::module_ helpers() { return nb::module_::import_("seedjudge._progress"); }

  void give_warnings() {
    std::unique_lock lock{mutex_};
    const std::vector<std::string> messages = std::exchange(warnings_, {});
    lock.unlock();
    for (const std::string& message : messages) helpers().attr("warn")(to_str(message));
  }

  nb::handle choice_;
  nb::handle function_;
  nb::object display_;
  std::thread::id caller_ = std::this_thread::get_id();
  Stopwatch stopwatch_;
  Seconds next_look_ = pause;
  std::stop_source stop_;
  std::exception_ptr interruption_;

  std::mutex mutex_;
  std::string activity_ = "starting";
  double fraction_ = 0;
  std::vector<std::string> warnings_;
};

thread_local Watch* watch_of_this_thread = nullptr;

bool stays_on_caller(Worker worker, std::optional<Device> device) {
  if (worker != Worker::quickest) return worker != Worker::other;
  // A thread that has used the GPU must never end, and of Python's only the main one does not.
  return SEEDJUDGE_HAS_CUDA == 0 || device == Device::cpu || gettid() == getpid();
}

}  // namespace

void perform(const Options& options, Worker worker, const std::function<void(const Resources&)>& work) {
  constexpr unsigned most_threads = 1024;
  const CountedCall counted;
  const auto asked = options.count("threads", 1, most_threads);
  const BorrowedPool threads{asked ? static_cast<unsigned>(*asked) : available_cores()};
  Watch watch{options};
  const Resources resources{*threads, worker == Worker::cpu_only ? Device::cpu : options.device(), watch,
                            options.recount(), watch.stop_token()};
  std::exception_ptr failure;
  const auto attempt = [&] {
    Watch* outer = std::exchange(watch_of_this_thread, &watch);
    try {
      work(resources);
    } catch (...) {
      failure = std::current_exception();
    }
    watch_of_this_thread = outer;
  };

  if (const nb::gil_scoped_release released; stays_on_caller(worker, resources.device)) {
    const WhileWaiting watching{[&] { watch.look_if_due(); }};
    attempt();
  } else {
    const std::future<void> done = run_on_persistent_thread(attempt);
    while (done.wait_for(Watch::pause) != std::future_status::ready) watch.look();
  }
  watch.finish();
  end_thread_if_left_behind();
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const nb::python_error&) {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    rethrow_as_error();
  }
}

const AnyChallenge& challenge_of(const Options& options) {
  const auto name = options.path("challenge");
  if (!name) throw InputError{ErrorCode::missing_argument, "name a challenge; seedjudge.challenges() lists them"};
  const auto fallback = options.flag("sandbox", /*fallback=*/true) ? WithoutSandbox::refuse : WithoutSandbox::trust;
  return *computed(Options{}, Worker::cpu_only, [&](const Resources&) { return &open_challenge(*name, {}, fallback); });
}

Worker worker_for_solver(const Options& options, Worker usual) {
  if (options["function"]) return Worker::caller;
  // Waiting for the GIL would cost the solver some of its time.
  return options.number("time_limit", 1e-9, 1e9) > Watch::pause.count() ? Worker::other : usual;
}

void prepare_for_calls() {
  idle_pools = new Pools;
  pthread_atfork(nullptr, nullptr, [] {
    idle_pools = new Pools;
    calls_under_way = 0;
  });
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(end_calls));
  warn_of_unusable_gpu_through([](std::string_view message) {
    if (watch_of_this_thread != nullptr) watch_of_this_thread->warn(message);
  });
}

}  // namespace seedjudge::python
