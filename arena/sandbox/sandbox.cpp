#include "arena/sandbox/sandbox.hpp"

#include <fcntl.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>

#include "arena/sandbox/needs.hpp"
#include "arena/sandbox/process.hpp"
#include "arena/sandbox/saves.hpp"
#include "arena/sandbox/usage.hpp"
#include "arena/sandbox/view.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

constexpr int signal_status = 128;

/// Does a check every few milliseconds, on a thread of its own so that a slow one never delays the clock.
std::jthread keep_checking(std::function<void()> check) {
  return std::jthread{[repeated = std::move(check)](const std::stop_token& stop) {
    constexpr Seconds shortest_pause{0.005};
    constexpr Seconds longest_pause{0.1};
    constexpr int pause_per_work = 10;
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any sleeper;
    for (Seconds pause = shortest_pause; !sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });) {
      const Stopwatch work;
      repeated();
      pause = std::clamp(pause_per_work * work.elapsed(), shortest_pause, longest_pause);
    }
  }};
}

std::vector<std::string> environment_of(const Task& task) {
  std::map<std::string, std::string> variables = task.variables;
  if (task.isolation.sandboxed) {
    for (const char* name : {"PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "PYTHONPATH", "VIRTUAL_ENV", "PYENV_ROOT",
                             "PYENV_VERSION", "CONDA_PREFIX", "CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES"})
      if (const char* value = std::getenv(name)) variables.try_emplace(name, value);
    const std::string home =
        environment_variable("HOME").empty() ? scratch_folder : std::string{environment_variable("HOME")};
    variables.insert({{"HOME", home}, {"TMPDIR", scratch_folder}, {"USER", "nobody"}});
  } else {
    for (char** entry = environ; *entry != nullptr; ++entry)
      if (const char* equals = std::strchr(*entry, '='))
        variables.try_emplace(std::string(*entry, equals - *entry), equals + 1);
  }
  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(concat(name, '=', value));
  return environment;
}

std::optional<std::vector<std::string>> options_of(const Task& task) {
  if (!task.isolation.sandboxed) return std::nullopt;
  std::vector<std::string> options{"--dir", scratch_folder};
  if (environment_variable("HOME").starts_with('/'))
    options.insert(options.end(), {"--dir", std::string{environment_variable("HOME")}});
  for (const fs::path& input : task.inputs)
    options.insert(options.end(), {"--ro-bind", input, input_folder / input.filename()});
  const std::vector<std::string> view = view_options(task.command, task.isolation, task.with_gpu);
  options.insert(options.end(), view.begin(), view.end());
  return options;
}

std::uint64_t default_memory() { return sysconf(_SC_PHYS_PAGES) / 4 * 3 * sysconf(_SC_PAGESIZE); }

std::string crash_text(int status) {
  constexpr int not_found = 127;
  if (const char* name = status > signal_status ? sigabbrev_np(status - signal_status) : nullptr)
    return concat("the solver was ended by SIG", name);
  return concat("the solver ended with exit status ", status, status == not_found ? ", as for a missing program" : "");
}

class Run {
 public:
  explicit Run(const Task& task) : task_{task}, process_{task.command, options_of(task), environment_of(task)} {
    if (!folder_ || !proc_) throw MachineError{"cannot look into the sandbox through /proc"};
    process_.restrict(task.limits);
    if (task.isolation.sandboxed)
      for (const fs::path& input : task.inputs) {
        fs::remove(input);
        rmdir(input.parent_path().c_str());
      }
  }

  Ending finish() {
    Ending ending;
    Descriptor last_save;
    std::jthread warden = keep_checking([this] { check_usage(); });
    std::jthread keeper = task_.limits.time ? keep_checking([this] { saves_.keep_copy(); }) : std::jthread{};

    const Stopwatch clock;
    process_.release();
    for (bool ended = false; !ended && breach_ == Outcome::answered;) {
      ended = process_.listen(task_.limits.time ? *task_.limits.time - clock.elapsed() : Seconds{60});
      if (process_.bytes_printed() > task_.limits.output) stop(Outcome::too_much_output);
      if (task_.limits.time && clock.elapsed() >= *task_.limits.time) {
        ending.seconds = clock.elapsed();
        last_save = saves_.hold();
        keeper = {};  // The kill closes a half-written file, which would then look whole.
        stop(Outcome::timed_out);
      }
    }
    const int status = process_.finish();
    if (breach_ != Outcome::timed_out) ending.seconds = clock.elapsed();
    warden = {};
    keeper = {};

    // No solver can reach bubblewrap, so this is a scheduler or an operator, and must not count as a crash.
    if (process_.was_torn_down()) throw MachineError{"the sandbox was killed from outside"};
    ending.outcome = outcome_of(status);
    if (ending.outcome == Outcome::timed_out) ending.answers = saves_.take_copies();
    if (ending.outcome == Outcome::answered) last_save = saves_.hold();
    if (ending.outcome == Outcome::answered && !last_save) ending.outcome = Outcome::garbled_answer;
    if (last_save && (ending.outcome == Outcome::answered || ending.outcome == Outcome::timed_out))
      ending.answers.push_front(std::move(last_save));
    ending.failure = failure_text(ending.outcome, status);
    ending.stderr_tail = process_.stderr_tail();
    return ending;
  }

 private:
  /// A folder as the solver sees it. The descriptor keeps a sandbox's files after the sandbox has gone.
  [[nodiscard]] Descriptor open_inside(const fs::path& folder) const {
    const std::string root = task_.isolation.sandboxed ? concat("/proc/", process_.leader(), "/root") : "";
    return Descriptor{open((root + folder.native()).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  }

  /// The first breach is the one that counts.
  void stop(Outcome breach) {
    Outcome none = Outcome::answered;
    if (breach_.compare_exchange_strong(none, breach)) process_.kill();
  }

  [[nodiscard]] std::uint64_t bytes_stored() const {
    constexpr std::uint64_t bytes_per_name = 1024;
    struct statfs files {};
    if (!task_.isolation.sandboxed || fstatfs(folder_.number(), &files) != 0) return 0;
    return (files.f_blocks - files.f_bfree) * files.f_bsize + (files.f_files - files.f_ffree) * bytes_per_name;
  }

  void check_usage() {
    const bool sandboxed = task_.isolation.sandboxed;
    const std::uint64_t stored = bytes_stored();
    const Usage usage =
        usage_of(concat("/proc/self/fd/", proc_.number()), sandboxed ? std::nullopt : std::optional{process_.leader()},
                 memory_ - std::min(memory_, stored));
    const unsigned shells = sandboxed ? 1 : 3;  // The judge's own, as far as they can be seen.
    if (usage.threads > task_.limits.processes + shells) stop(Outcome::too_many_processes);
    // Twice running, as a process that is starting another shares its memory with it for a moment, and counts double.
    const bool is_over = stored + usage.bytes > memory_;
    if (std::exchange(was_over_, is_over) && is_over) stop(Outcome::out_of_memory);
  }

  [[nodiscard]] Outcome outcome_of(int status) const {
    if (breach_ != Outcome::answered && breach_ != Outcome::timed_out) return breach_;
    if (bytes_stored() > memory_) return Outcome::out_of_memory;
    const auto answer = saves_.status();
    if (status == signal_status + SIGXFSZ || process_.bytes_printed() > task_.limits.output ||
        (answer && S_ISREG(answer->st_mode) && static_cast<std::uint64_t>(answer->st_size) > largest_answer_))
      return Outcome::too_much_output;
    if (breach_ == Outcome::timed_out) return Outcome::timed_out;
    if (status != 0) return Outcome::crashed;
    return answer ? Outcome::answered : Outcome::no_answer;
  }

  [[nodiscard]] std::string failure_text(Outcome outcome, int status) const {
    switch (outcome) {
      case Outcome::answered:
        return "";
      case Outcome::crashed:
        return crash_text(status);
      case Outcome::timed_out:
        return "the solver had saved no whole solution at the time limit";
      case Outcome::out_of_memory:
        return concat("the solver and its files passed the memory limit of ", memory_, " bytes");
      case Outcome::too_many_processes:
        return concat("the solver passed the limit of ", task_.limits.processes, " processes and threads");
      case Outcome::too_much_output:
        return concat("the solver passed the output limit of ",
                      process_.bytes_printed() > task_.limits.output ? task_.limits.output : largest_answer_, " bytes");
      case Outcome::no_answer:
        return "the solver ended without writing {solution}";
      case Outcome::garbled_answer:
        break;
    }
    return "{solution} is not a plain file that can be read";
  }

  const Task& task_;
  const std::uint64_t memory_ = task_.limits.memory.value_or(default_memory());
  /// A file full of holes takes no memory until the judge reads it.
  const std::uint64_t largest_answer_ = std::min(task_.limits.output, memory_);
  Process process_;
  const Descriptor folder_ = open_inside(task_.answer.parent_path());
  const Descriptor proc_ = open_inside("/proc");
  Saves saves_{folder_, task_.answer.filename(), largest_answer_};
  std::atomic<Outcome> breach_ = Outcome::answered;
  bool was_over_ = false;
};

}  // namespace

Ending run(const Task& task) { return Run{task}.finish(); }

}  // namespace seedjudge::sandbox

std::optional<std::string> seedjudge::why_no_sandbox() {
  static const auto reason = []() -> std::optional<std::string> {
    try {
      sandbox::run({.command = ":", .answer = std::filesystem::path{sandbox::scratch_folder} / "none"});
      return std::nullopt;
    } catch (const MachineError& error) {
      return error.what();
    }
  }();
  return reason;
}
