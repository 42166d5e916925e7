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

#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/process.hpp"
#include "arena/sandbox/saves.hpp"
#include "arena/sandbox/usage.hpp"
#include "arena/sandbox/view.hpp"
#include "common/error.hpp"
#include "common/system/control_group.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

constexpr int signal_status = 128;
constexpr const char* jit_cache_name = ".cuda-cache";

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

std::uint64_t memory_for(const Task& task) { return task.limits.memory.value_or(usable_memory() / 4 * 3); }

std::vector<std::string> environment_of(const Task& task) {
  std::map<std::string, std::string> variables = task.variables;
  if (task.isolation.sandboxed) {
    for (const char* name :
         {"PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "PYTHONPATH", "VIRTUAL_ENV", "PYENV_ROOT", "PYENV_VERSION",
          "CONDA_PREFIX", "MAMBA_ROOT_PREFIX", "CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES"})
      if (const char* value = std::getenv(name)) variables.try_emplace(name, value);
    const std::string home =
        environment_variable("HOME").empty() ? scratch_folder : std::string{environment_variable("HOME")};
    variables.insert({{"HOME", home}, {"TMPDIR", scratch_folder}, {"USER", "nobody"}});
    if (task.with_gpu) variables["CUDA_CACHE_PATH"] = fs::path{scratch_folder} / jit_cache_name;
  } else {
    for (char** entry = environ; *entry != nullptr; ++entry)
      if (const char* equals = std::strchr(*entry, '='))
        variables.try_emplace(std::string(*entry, equals - *entry), equals + 1);
  }
  // A JVM sizes its heap by the machine, and fills it before it collects garbage. Its user's own options come later,
  // and so prevail.
  if (task.limits.memory || usable_memory() < machine_memory())
    variables["JAVA_TOOL_OPTIONS"].insert(0, formatted("-XX:MaxRAM={} -XX:MaxRAMPercentage=70 ", memory_for(task)));
  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(formatted("{}={}", name, value));
  return environment;
}

std::optional<std::vector<std::string>> options_of(const Task& task, bool with_proc) {
  if (!task.isolation.sandboxed) return std::nullopt;
  std::vector<std::string> options{"--dir", scratch_folder};
  if (environment_variable("HOME").starts_with('/'))
    options.insert(options.end(), {"--dir", std::string{environment_variable("HOME")}});
  for (const fs::path& input : task.inputs)
    options.insert(options.end(), {"--ro-bind", input, input_folder / input.filename()});
  const std::vector<std::string> view = view_options(task.command, task.isolation, task.with_gpu);
  options.insert(options.end(), view.begin(), view.end());
  // Through /proc/1 a solver could rewrite the process whose death is to end them all.
  if (with_proc) options.insert(options.end(), {"--proc", "/proc", "--tmpfs", "/proc/1", "--remount-ro", "/proc/1"});
  return options;
}

std::string crash_text(int status) {
  constexpr int not_found = 127;
  if (const char* name = status > signal_status ? sigabbrev_np(status - signal_status) : nullptr)
    return formatted("the solver was ended by SIG{}", name);
  return formatted("the solver ended with exit status {}{}", status,
                   status == not_found ? ", as for a missing program" : "");
}

class Run {
 public:
  Run(const Task& task, bool with_proc)
      : task_{task}, with_proc_{with_proc}, process_{task.command, options_of(task, with_proc), environment_of(task)} {
    if (!folder_ || (with_proc && !proc_)) throw MachineError{"cannot look into the sandbox through /proc"};
    process_.restrict(task.limits);
    if (task.jit_cache != nullptr) write_jit_cache(*task.jit_cache, path_of(folder_) / jit_cache_name);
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
    ending.status = status;
    ending.stdout_tail = process_.stdout_tail();
    ending.stderr_tail = process_.stderr_tail();
    if (task_.keeps_jit_cache) ending.jit_cache = read_jit_cache(path_of(folder_) / jit_cache_name);
    return ending;
  }

 private:
  /// A folder as the solver sees it. The descriptor keeps a sandbox's files after the sandbox has gone.
  [[nodiscard]] Descriptor open_inside(const fs::path& folder) const {
    const std::string root = task_.isolation.sandboxed ? formatted("/proc/{}/root", process_.leader()) : "";
    return Descriptor{open((root + folder.native()).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  }

  static fs::path path_of(const Descriptor& folder) { return formatted("/proc/self/fd/{}", folder.number()); }

  [[nodiscard]] std::vector<fs::path> processes() const {
    if (with_proc_) return processes_in(path_of(proc_));
    return task_.isolation.sandboxed ? descendants_of(process_.leader()) : processes_of_session(process_.leader());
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
    const Usage usage = usage_of(processes(), memory_ - std::min(memory_, stored));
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
        return formatted("the solver and its files passed the memory limit of {} bytes", memory_);
      case Outcome::too_many_processes:
        return formatted("the solver passed the limit of {} processes and threads", task_.limits.processes);
      case Outcome::too_much_output:
        return formatted("the solver passed the output limit of {} bytes",
                         process_.bytes_printed() > task_.limits.output ? task_.limits.output : largest_answer_);
      case Outcome::no_answer:
        return "the solver ended without writing {solution}";
      case Outcome::garbled_answer:
        break;
    }
    return "{solution} is not a plain file that can be read";
  }

  const Task& task_;
  const bool with_proc_;
  const std::uint64_t memory_ = memory_for(task_);
  /// A file full of holes takes no memory until the judge reads it.
  const std::uint64_t largest_answer_ = std::min(task_.limits.output, memory_);
  Process process_;
  const Descriptor folder_ = open_inside(task_.answer.parent_path());
  const Descriptor proc_ = with_proc_ ? open_inside("/proc") : Descriptor{};
  Saves saves_{folder_, task_.answer.filename(), largest_answer_};
  std::atomic<Outcome> breach_ = Outcome::answered;
  bool was_over_ = false;
};

/// What a sandbox that runs nothing shows of this machine.
struct Trial {
  std::optional<Obstacle> obstacle;
  bool with_proc = true;
};

Trial try_sandbox(bool with_proc) {
  try {
    const Task nothing{.command = ":", .answer = fs::path{scratch_folder} / "none"};
    Run{nothing, with_proc}.finish();
    return {.with_proc = with_proc};
  } catch (const MachineError& error) {
    const std::string_view complaint = error.what();
    if (with_proc && complaint.find("mount proc") != std::string_view::npos) return try_sandbox(false);
    return {.obstacle = obstacle_behind(complaint)};
  }
}

const Trial& first_trial() {
  static const Trial trial = try_sandbox(true);
  return trial;
}

}  // namespace

const std::optional<Obstacle>& obstacle() { return first_trial().obstacle; }

bool has_own_proc() { return first_trial().with_proc; }

Ending run(const Task& task) { return Run{task, task.isolation.sandboxed && has_own_proc()}.finish(); }

}  // namespace seedjudge::sandbox

std::optional<std::string> seedjudge::why_no_sandbox() {
  if (const auto& found = sandbox::obstacle()) return found->cause;
  return std::nullopt;
}
