#include "arena/sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "arena/resident/host.hpp"
#include "arena/sandbox/call_filter.hpp"
#include "common/error.hpp"
#include "common/system/search_path.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sandbox {
namespace {

// The child's descriptors are: 3, the gate; 4, bubblewrap's report or else the lifeline; 5, the call filter;
// 6, the list of users; 7, the list of hosts; 8, a session's socket, which the command gets as 3.

/// Some runtimes do not start unless they can look up their user.
constexpr std::string_view users = "nobody:x:65534:65534::/tmp:/bin/sh\n";
/// This lets a solver's processes connect to each other over the sandbox's own loopback interface.
constexpr std::string_view hosts = "127.0.0.1 localhost sandbox\n::1 localhost ip6-localhost\n";

/// The script of the leader shell, which gets the command as $1. A sandbox dies with the judge. Without one, a
/// background job waits for the judge's end of the lifeline to close, and then kills the process group.
std::string leader_script(const Start& start) {
  // A subshell starts faster than a new shell, but in a subshell $$ would be the leader's process ID.
  const bool needs_own_shell = start.command.find("$$") != std::string::npos;
  // dash has no `source`. Without the alias, it would carry on outside the environment that the command meant to
  // activate.
  // Each shell around a debugger must outlive Ctrl-C.
  const std::string run = concat(start.attached ? "trap : INT; " : "", R"(alias source=.; eval "shift; $1")");
  return formatted("{}echo >&3 && read -r go <&3 && (exec {} 4>&- 5>&- 6>&- 7>&- 8>&-; {}); exit",
                   start.options    ? ""
                   : start.attached ? "trap : INT; "
                                    : "(read -r never <&4; kill -KILL 0) 3>&- 8>&- >&- 2>&- & ",
                   start.socket == Launch::nothing ? "3>&-" : "3<&8",
                   needs_own_shell ? concat("exec /bin/sh -c '", run, R"(' /bin/sh "$1")") : run);
}

[[noreturn]] void throw_machine_error(std::string_view action, int cause) {
  throw MachineError{ErrorCode::sandbox_failed,
                     formatted("cannot {}: {}", action, std::generic_category().message(cause))};
}

/// The report goes to a memory file, because writing to a pipe fails once the reader has died. If bubblewrap fails to
/// write its report, it leaves the sandbox's first process waiting for ever.
Ends make_report_file() {
  Descriptor file{memfd_create("report", MFD_CLOEXEC)};
  Descriptor copy{fcntl(file.number(), F_DUPFD_CLOEXEC, 0)};
  if (!copy) throw_machine_error("make a file in memory", errno);
  return {std::move(file), std::move(copy)};
}

Descriptor pipe_holding(std::string_view bytes) {
  Ends pipe = make_pipe();
  if (write(pipe.writing.number(), bytes.data(), bytes.size()) < 0) throw_machine_error("write to a pipe", errno);
  return std::move(pipe.reading);
}

std::string read_some(const Descriptor& from) {
  std::array<char, 1024> bytes{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(from.number(), bytes.data(), bytes.size()));
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

/// The ID of the sandbox's first process, or 0 if bubblewrap's report names none.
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

/// The wheel has a copy beside its program. The system's comes first, as a security policy may allow only that one.
std::string bubblewrap() {
  const std::filesystem::path carried = resident::program_files().front().replace_filename("seedjudge-bwrap");
  return !find_on_path("bwrap") && access(carried.c_str(), X_OK) == 0 ? carried.native() : "bwrap";
}

}  // namespace

Process::Process(const Start& start) : sandboxed_{start.options.has_value()}, tail_bytes_{start.tail_bytes} {
  const auto& options = start.options;
  std::vector<std::string> words;
  if (options) {
    words = {bubblewrap(),     "--unshare-all",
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
  words.insert(words.end(), {"/bin/sh", "-c", leader_script(start), "sh", start.command});

  Ends out = make_pipe();
  Ends err = make_pipe();
  Ends gate = make_socket_pair();
  Ends line = options ? make_report_file() : make_socket_pair();
  stdout_ = std::move(out.reading);
  stderr_ = std::move(err.reading);
  gate_ = std::move(gate.reading);
  lifeline_ = std::move(line.reading);
  for (const Descriptor* pipe : {&stdout_, &stderr_}) fcntl(pipe->number(), F_SETFL, O_NONBLOCK);
  const auto for_sandbox = [&](std::string_view bytes) { return options ? pipe_holding(bytes) : Descriptor{}; };
  // Bubblewrap or the lifeline ends the command with the judge. Unlike `dies_with_parent`, they end its descendants
  // too.
  child_.emplace(Launch{.arguments = std::move(words),
                        .environment = start.environment,
                        .folder = start.folder,
                        .descriptors = {start.attached ? STDIN_FILENO : Launch::nothing,
                                        start.attached ? STDERR_FILENO : out.writing.number(),
                                        start.attached ? STDERR_FILENO : err.writing.number(), gate.writing.number(),
                                        line.writing.number(), for_sandbox(call_filter()).number(),
                                        for_sandbox(users).number(), for_sandbox(hosts).number(), start.socket},
                        .in_own_session = !start.attached,
                        .dies_with_parent = start.attached});
  for (Ends* ends : {&out, &err, &gate, &line}) ends->writing = {};

  if (!read_some(gate_).empty()) leader_ = options ? first_process_in(lifeline_) : child_->id();
  if (leader_ > 0) return;
  gate_ = {};
  finish();
  throw MachineError{ErrorCode::sandbox_failed, formatted("the sandbox did not start: {}", trim(printed_.stderr_tail))};
}

Process::~Process() {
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
  // Both are set above the judge's own limits, so that the judge can see a limit being exceeded and report which one.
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
  // A leader that has ended may have been reaped already, and its process ID reused.
  if (pollfd gate{gate_.number(), POLLIN, 0}; poll(&gate, 1, 0) <= 0) ::kill(leader_, SIGKILL);
}

int Process::finish() {
  constexpr int reads_to_empty_a_pipe = 16;
  // The kernel ends a sandbox with its first process, and bubblewrap waits for that.
  const Exit exit = child_->wait();
  for (Descriptor* pipe : {&stdout_, &stderr_})
    for (int reads = 0; reads < reads_to_empty_a_pipe && read_from(*pipe);) ++reads;
  torn_down_ = sandboxed_ && exit.signal != 0;
  return exit.status;
}

Printed Process::take_printed() {
  const std::lock_guard lock{reading_};
  for (Descriptor* pipe : {&stdout_, &stderr_}) read_locked(*pipe);
  return std::exchange(printed_, {});
}

std::uint64_t Process::bytes_printed() const {
  const std::lock_guard lock{reading_};
  return printed_.bytes;
}

bool Process::read_from(Descriptor& pipe) {
  const std::lock_guard lock{reading_};
  const ssize_t count = read_locked(pipe);
  if (count == 0) pipe = {};
  return count > 0;
}

ssize_t Process::read_locked(const Descriptor& pipe) {
  std::array<char, 1 << 16> bytes;
  const ssize_t count = read(pipe.number(), bytes.data(), bytes.size());
  if (count <= 0) return count;
  printed_.bytes += count;
  std::string& tail = &pipe == &stderr_ ? printed_.stderr_tail : printed_.stdout_tail;
  const std::size_t kept = std::min<std::size_t>(count, tail_bytes_);
  tail.append(bytes.data() + count - kept, kept);
  tail.erase(0, tail.size() - std::min(tail.size(), tail_bytes_));
  return count;
}

}  // namespace seedjudge::sandbox
