#include "arena/sandbox/enclosure.hpp"

#include <fcntl.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>

#include "arena/sandbox/toolchains.hpp"
#include "arena/sandbox/usage.hpp"
#include "arena/sandbox/view.hpp"
#include "common/error.hpp"
#include "common/system/control_group.hpp"
#include "common/system/search_path.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

constexpr int signal_status = 128;
constexpr const char* jit_cache_name = ".cuda-cache";

std::uint64_t memory_for(const Task& task) { return task.limits.memory.value_or(usable_memory() / 4 * 3); }

/// Passes on the variables that locate libraries and GPUs. A solver folder holds its own Python packages, but
/// may need a compiler.
void add_search_variables(Variables& variables, bool is_folder) {
  const auto add = [&](std::initializer_list<const char*> names) {
    for (const char* name : names)
      if (const auto value = find_environment_variable(name)) variables.try_emplace(name, *value);
  };
  add({"LD_LIBRARY_PATH", "LANG", "LC_ALL", "PYENV_ROOT", "PYENV_VERSION", "CONDA_PREFIX", "CUDA_DEVICE_ORDER",
       "CUDA_VISIBLE_DEVICES"});
  if (is_folder)
    add({"LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH", "JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"});
  else
    add({"PYTHONPATH", "VIRTUAL_ENV", "MAMBA_ROOT_PREFIX"});
}

void enter_virtual_environment(Variables& variables, const Task& task) {
  const auto name = virtual_environment_in(*task.folder);
  if (!name) return;
  const fs::path environment = (task.isolation.sandboxed ? solver_folder : *task.folder) / *name;
  variables["VIRTUAL_ENV"] = environment;
  variables["PATH"].insert(0, (environment / "bin:").native());
}

Variables environment_of(const Task& task) {
  Variables variables = task.variables;
  if (const std::string path = search_path(); !path.empty()) variables.try_emplace("PATH", path);
  if (task.isolation.sandboxed) {
    add_search_variables(variables, task.folder.has_value());
    const std::string home =
        environment_variable("HOME").empty() ? scratch_folder : std::string{environment_variable("HOME")};
    variables.insert({{"HOME", home}, {"TMPDIR", scratch_folder}, {"USER", "nobody"}});
    if (task.with_gpu) variables["CUDA_CACHE_PATH"] = fs::path{scratch_folder} / jit_cache_name;
  } else {
    variables.merge(own_environment());
    // Otherwise Python would write its bytecode cache into the built folder.
    if (task.folder) variables["PYTHONDONTWRITEBYTECODE"] = "1";
  }
  if (task.folder) enter_virtual_environment(variables, task);
  // A JVM sizes its heap by the machine's memory, and fills it before it collects garbage. The user's own options come
  // later, and so override these.
  if (task.limits.memory || usable_memory() < machine_memory())
    variables["JAVA_TOOL_OPTIONS"].insert(0, formatted("-XX:MaxRAM={} -XX:MaxRAMPercentage=70 ", memory_for(task)));
  return variables;
}

std::optional<std::vector<std::string>> options_of(const Task& task, bool with_proc) {
  if (!task.isolation.sandboxed) return std::nullopt;
  std::vector<std::string> options{"--dir", scratch_folder};
  if (environment_variable("HOME").starts_with('/'))
    options.insert(options.end(), {"--dir", std::string{environment_variable("HOME")}});
  for (const fs::path& input : task.inputs)
    options.insert(options.end(), {"--ro-bind", input, input_folder / input.filename()});
  const std::vector<std::string> view = view_options(task);
  options.insert(options.end(), view.begin(), view.end());
  // Hide /proc/1, through which a solver could tamper with the sandbox's first process, whose death must end all the
  // others.
  if (with_proc) options.insert(options.end(), {"--proc", "/proc", "--tmpfs", "/proc/1", "--remount-ro", "/proc/1"});
  return options;
}

/// Prefixes the debugger, if there is one. A leading `exec` is dropped, because it is a shell builtin and not a
/// program.
std::string command_of(const Task& task) {
  if (!task.isolation.under) return task.command;
  constexpr std::string_view exec = "exec ";
  return formatted("{} {}", *task.isolation.under,
                   task.command.substr(task.command.starts_with(exec) ? exec.size() : 0));
}

std::string crash_text(int status) {
  constexpr int not_found = 127;
  if (const char* name = status > signal_status ? sigabbrev_np(status - signal_status) : nullptr)
    return formatted("the solver was ended by SIG{}", name);
  return formatted("the solver ended with exit status {}{}", status,
                   status == not_found ? ", as for a missing program" : "");
}

fs::path path_of(const Descriptor& folder) { return formatted("/proc/self/fd/{}", folder.number()); }

}  // namespace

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

Enclosure::Enclosure(const Task& task, bool with_proc, int socket)
    : limits_{task.limits},
      sandboxed_{task.isolation.sandboxed},
      keeps_jit_cache_{task.keeps_jit_cache},
      memory_{memory_for(task)},
      process_{{.command = command_of(task),
                .options = options_of(task, with_proc),
                .environment = environment_of(task),
                .folder = sandboxed_ ? fs::path{} : task.folder.value_or(fs::path{}),
                .socket = socket,
                .tail_bytes = std::max(task.tail_bytes, task.limits.log),
                .attached = task.isolation.under.has_value()}},
      scratch_{sandboxed_ ? open_inside(scratch_folder) : Descriptor{}},
      proc_{with_proc ? open_inside("/proc") : Descriptor{}} {
  if (task.isolation.under) return;
  process_.restrict(limits_);
  if (sandboxed_) {
    if (task.jit_cache != nullptr) write_jit_cache(*task.jit_cache, path_of(scratch_) / jit_cache_name);
    for (const fs::path& input : task.inputs) {
      fs::remove(input);
      rmdir(input.parent_path().c_str());
    }
  }
  warden_ = keep_checking([this] { check_usage(); });
}

Descriptor Enclosure::open_inside(const fs::path& folder) const {
  const std::string root = sandboxed_ ? formatted("/proc/{}/root", process_.leader()) : "";
  Descriptor opened{open((root + folder.native()).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!opened) throw MachineError{ErrorCode::sandbox_failed, "cannot look into the sandbox through /proc"};
  return opened;
}

bool Enclosure::listen(Seconds patience) {
  const bool has_ended = process_.listen(patience);
  if (process_.bytes_printed() > limits_.output) stop(Outcome::too_much_output);
  return has_ended;
}

void Enclosure::stop(Outcome breach) {
  Outcome none = Outcome::answered;
  if (breach_.compare_exchange_strong(none, breach)) process_.kill();
}

std::optional<Outcome> Enclosure::breach() const {
  const Outcome breach = breach_;
  return breach == Outcome::answered ? std::nullopt : std::optional{breach};
}

Ending Enclosure::finish(std::uint64_t answer_bytes) {
  const int status = process_.finish();
  warden_ = {};
  // A solver cannot signal bubblewrap, so a scheduler or an operator did. That must not count as the solver's crash.
  if (process_.was_torn_down()) throw MachineError{ErrorCode::sandbox_failed, "the sandbox was killed from outside"};
  const Outcome outcome = outcome_of(status, answer_bytes);
  Ending ending{.outcome = outcome, .failure = failure_text(outcome, status), .status = status};
  Printed printed = process_.take_printed();
  ending.stdout_tail = std::move(printed.stdout_tail);
  ending.stderr_tail = std::move(printed.stderr_tail);
  if (keeps_jit_cache_ && sandboxed_) ending.jit_cache = read_jit_cache(path_of(scratch_) / jit_cache_name);
  return ending;
}

std::vector<fs::path> Enclosure::processes() const {
  if (proc_) return processes_in(path_of(proc_));
  return sandboxed_ ? descendants_of(process_.leader()) : processes_of_session(process_.leader());
}

std::uint64_t Enclosure::bytes_stored() const {
  constexpr std::uint64_t bytes_per_name = 1024;
  struct statfs files {};
  if (!sandboxed_ || fstatfs(scratch_.number(), &files) != 0) return 0;
  return (files.f_blocks - files.f_bfree) * files.f_bsize + (files.f_files - files.f_ffree) * bytes_per_name;
}

void Enclosure::check_usage() {
  const std::uint64_t stored = bytes_stored();
  const Usage usage = usage_of(processes(), memory_ - std::min(memory_, stored));
  const unsigned shells = sandboxed_ ? 1 : 3;  // The judge's own helper shells, which do not count against the solver.
  if (usage.threads > limits_.processes + shells) stop(Outcome::too_many_processes);
  // Two checks in a row must agree: a process that starts another shares its memory for a moment, and counts double.
  const bool is_over = stored + usage.bytes > memory_;
  if (std::exchange(was_over_, is_over) && is_over) stop(Outcome::out_of_memory);
}

Outcome Enclosure::outcome_of(int status, std::uint64_t answer_bytes) const {
  if (breach_ != Outcome::answered && breach_ != Outcome::timed_out) return breach_;
  if (bytes_stored() > memory_) return Outcome::out_of_memory;
  if (status == signal_status + SIGXFSZ || process_.bytes_printed() > limits_.output || answer_bytes > largest_file())
    return Outcome::too_much_output;
  if (breach_ == Outcome::timed_out) return Outcome::timed_out;
  return status == 0 ? Outcome::answered : Outcome::crashed;
}

std::string Enclosure::failure_text(Outcome outcome, int status) const {
  switch (outcome) {
    case Outcome::crashed:
      return crash_text(status);
    case Outcome::timed_out:
      return "the solver had saved no whole solution at the time limit";
    case Outcome::out_of_memory:
      return formatted("the solver and its files passed the memory limit of {} bytes", memory_);
    case Outcome::too_many_processes:
      return formatted("the solver passed the limit of {} processes and threads", limits_.processes);
    case Outcome::too_much_output:
      return formatted("the solver passed the output limit of {} bytes",
                       process_.bytes_printed() > limits_.output ? limits_.output : largest_file());
    default:
      return "";
  }
}

}  // namespace seedjudge::sandbox
