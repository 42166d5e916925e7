#include "arena/sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "arena/sandbox/call_filter.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sandbox {
namespace {

// The child's descriptors are: 3, the gate; 4, bubblewrap's report or else the lifeline; 5, the call filter;
// 6, the list of users; 7, the list of hosts.
constexpr int first_free_descriptor = 8;

/// Some runtimes do not start unless they can look up their user.
constexpr std::string_view users = "nobody:x:65534:65534::/tmp:/bin/sh\n";
/// For workers that meet on the sandbox's own loopback.
constexpr std::string_view hosts = "127.0.0.1 localhost sandbox\n::1 localhost ip6-localhost\n";

/// It gets the command as $1. Without a sandbox to die with the judge, a helper waits for the lifeline to break.
std::string leader_script(const std::string& command, bool sandboxed) {
  // A subshell starts sooner than a new shell, but would take $$ for the leader.
  const bool needs_own_shell = command.find("$$") != std::string::npos;
  // Without `source`, dash would go on outside the environment that the command meant to enter.
  const std::string_view run = R"(alias source=.; eval "shift; $1")";
  return formatted("{}echo >&3 && read -r go <&3 && (exec 3>&- 4>&-; {}); exit",
                   sandboxed ? "" : "(read -r never <&4; kill -KILL 0) 3>&- >&- 2>&- & ",
                   needs_own_shell ? concat("exec /bin/sh -c '", run, R"(' /bin/sh "$1")") : std::string{run});
}

[[noreturn]] void throw_machine_error(std::string_view action, int cause) {
  throw MachineError{formatted("cannot {}: {}", action, std::generic_category().message(cause))};
}

struct Ends {
  Descriptor reading;
  Descriptor writing;
};

/// Numbered so that no end is overwritten while the child's descriptors are put in place.
Ends ends_of(int status, const std::array<int, 2>& numbers) {
  const auto raised = [](const Descriptor& end) {
    return Descriptor{fcntl(end.number(), F_DUPFD_CLOEXEC, first_free_descriptor)};
  };
  Ends ends;
  if (status == 0) ends = {raised(Descriptor{numbers[0]}), raised(Descriptor{numbers[1]})};
  if (!ends.reading || !ends.writing) throw_machine_error("make a pipe", errno);
  return ends;
}

Ends make_pipe() {
  std::array<int, 2> numbers{};
  return ends_of(pipe2(numbers.data(), O_CLOEXEC), numbers);
}

Ends make_sockets() {
  std::array<int, 2> numbers{};
  return ends_of(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data()), numbers);
}

/// Unlike a pipe, it can be written to when the reader has died. If bubblewrap fails to write its report, it leaves the
/// sandbox's first process waiting for ever.
Ends make_report_file() {
  const int file = memfd_create("report", MFD_CLOEXEC);
  return ends_of(file < 0 ? file : 0, {file, fcntl(file, F_DUPFD_CLOEXEC, 0)});
}

Descriptor pipe_holding(std::string_view bytes) {
  Ends pipe = make_pipe();
  if (write(pipe.writing.number(), bytes.data(), bytes.size()) < 0) throw_machine_error("write to a pipe", errno);
  return std::move(pipe.reading);
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

/// In a session of its own, with no input, no ignored signal and no descriptors but these, from 1 on.
pid_t spawn(const std::vector<std::string>& words, const std::vector<std::string>& environment,
            const std::array<Descriptor, first_free_descriptor - 1>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  int next = STDOUT_FILENO;
  for (const Descriptor& descriptor : descriptors)
    if (descriptor) posix_spawn_file_actions_adddup2(&actions, descriptor.number(), next++);
  posix_spawn_file_actions_addclosefrom_np(&actions, next);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, words.front().c_str(), &actions, &attributes, pointers_to(words).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT && words.front() == "bwrap") throw MachineError{"bubblewrap (bwrap) is not installed"};
  if (error != 0) throw_machine_error("start " + words.front(), error);
  return child;
}

std::string read_some(const Descriptor& from) {
  std::array<char, 1024> bytes{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(from.number(), bytes.data(), bytes.size()));
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

/// 0 if bubblewrap's report names none.
pid_t first_process_in(const Descriptor& report_file) {
  constexpr std::string_view label = "\"child-pid\":";
  lseek(report_file.number(), 0, SEEK_SET);
  const std::string report = read_some(report_file);
  const std::size_t at = report.find(label);
  return at == std::string::npos ? 0 : std::atoi(report.c_str() + at + label.size());
}

/// Before Linux 5.14, the limit on processes counts all of the user's, not just a namespace's.
bool counts_processes_by_namespace() {
  utsname names{};
  uname(&names);
  return strverscmp(names.release, "5.14") >= 0;
}

}  // namespace

Process::Process(const std::string& command, const std::optional<std::vector<std::string>>& options,
                 const std::vector<std::string>& environment)
    : sandboxed_{options.has_value()} {
  std::vector<std::string> words;
  if (options) {
    words = {"bwrap",          "--unshare-all",
             "--unshare-user", "--die-with-parent",
             "--as-pid-1",     "--new-session",
             "--cap-drop",     "ALL",
             "--uid",          "65534",
             "--gid",          "65534",
             "--hostname",     "sandbox",
             "--info-fd",      "4",
             "--seccomp",      "5"};
    words.insert(words.end(), {"--file", "6", "/etc/passwd", "--file", "7", "/etc/hosts"});
    words.insert(words.end(), options->begin(), options->end());
  }
  words.insert(words.end(), {"/bin/sh", "-c", leader_script(command, sandboxed_), "sh", command});

  Ends out = make_pipe();
  Ends err = make_pipe();
  Ends gate = make_sockets();
  Ends line = options ? make_report_file() : make_sockets();
  stdout_ = std::move(out.reading);
  stderr_ = std::move(err.reading);
  gate_ = std::move(gate.reading);
  lifeline_ = std::move(line.reading);
  for (const Descriptor* pipe : {&stdout_, &stderr_}) fcntl(pipe->number(), F_SETFL, O_NONBLOCK);
  const auto for_sandbox = [&](std::string_view bytes) { return options ? pipe_holding(bytes) : Descriptor{}; };
  child_ = spawn(words, environment,
                 {std::move(out.writing), std::move(err.writing), std::move(gate.writing), std::move(line.writing),
                  for_sandbox(call_filter()), for_sandbox(users), for_sandbox(hosts)});

  if (!read_some(gate_).empty()) leader_ = options ? first_process_in(lifeline_) : child_;
  if (leader_ > 0) return;
  gate_ = {};
  finish();
  throw MachineError{formatted("the sandbox did not start: {}", trim(stderr_tail_))};
}

Process::~Process() {
  if (child_ == 0) return;
  kill();
  finish();
}

void Process::restrict(const Limits& limits) const {
  const auto lower = [&](auto resource, rlim_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
    if (prlimit(leader_, resource, &limit, nullptr) != 0) throw_machine_error("limit the solver", errno);
  };
  // Both leave room to pass the judge's own limit, which is how it learns what went wrong.
  lower(RLIMIT_FSIZE, limits.output + 1);
  if (sandboxed_ && counts_processes_by_namespace()) lower(RLIMIT_NPROC, 2 * rlim_t{limits.processes} + 8);
  lower(RLIMIT_CORE, 1);  // Unlike 0, this also keeps a dump from the system's crash collector.
  std::ofstream{formatted("/proc/{}/oom_score_adj", leader_)} << 1000;
}

void Process::release() const { send(gate_.number(), "\n", 1, MSG_NOSIGNAL); }

bool Process::listen(Seconds patience) {
  std::array<pollfd, 3> watched{
      {{gate_.number(), POLLIN, 0}, {stdout_.number(), POLLIN, 0}, {stderr_.number(), POLLIN, 0}}};
  constexpr std::int64_t billion = 1'000'000'000;
  const auto nanoseconds = static_cast<std::int64_t>(std::max(patience.count(), 0.0) * billion);
  const timespec wait{nanoseconds / billion, nanoseconds % billion};
  if (ppoll(watched.data(), watched.size(), &wait, nullptr) <= 0) return false;
  if (watched[1].revents != 0) read_from(stdout_);
  if (watched[2].revents != 0) read_from(stderr_);
  return watched[0].revents != 0;
}

void Process::kill() const {
  // A leader that has ended may have been waited for already, and its number given to another process.
  if (pollfd gate{gate_.number(), POLLIN, 0}; poll(&gate, 1, 0) <= 0) ::kill(leader_, SIGKILL);
}

int Process::finish() {
  constexpr int signal_offset = 128;
  constexpr int reads_to_empty_a_pipe = 16;
  // The kernel ends a sandbox with its first process, and bubblewrap waits for that. A mere group has to be killed.
  siginfo_t ending{};
  TEMP_FAILURE_RETRY(waitid(P_PID, child_, &ending, WEXITED | WNOWAIT));
  if (!sandboxed_) ::kill(-child_, SIGKILL);
  waitpid(std::exchange(child_, 0), nullptr, 0);
  for (Descriptor* pipe : {&stdout_, &stderr_})
    for (int reads = 0; reads < reads_to_empty_a_pipe && read_from(*pipe);) ++reads;
  torn_down_ = sandboxed_ && ending.si_code != CLD_EXITED;
  return ending.si_status + (ending.si_code == CLD_EXITED ? 0 : signal_offset);
}

bool Process::read_from(Descriptor& pipe) {
  constexpr std::size_t tail_bytes = 2000;
  std::array<char, 1 << 16> bytes;
  const ssize_t count = read(pipe.number(), bytes.data(), bytes.size());
  if (count == 0) pipe = {};
  if (count <= 0) return false;
  bytes_printed_ += count;
  std::string& tail = &pipe == &stderr_ ? stderr_tail_ : stdout_tail_;
  const std::size_t kept = std::min<std::size_t>(count, tail_bytes);
  tail.append(bytes.data() + count - kept, kept);
  tail.erase(0, tail.size() - std::min(tail.size(), tail_bytes));
  return true;
}

}  // namespace seedjudge::sandbox
