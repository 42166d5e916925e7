#include "common/system/subprocess.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

[[noreturn]] void throw_system_refusal(std::string_view action, int cause) {
  throw MachineError{ErrorCode::process_failed,
                     formatted("cannot {}: {}", action, std::generic_category().message(cause))};
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

/// Everything that the child needs, prepared in advance: after vfork it shares our memory until it calls exec, and so
/// may make only system calls. posix_spawn works in the same way, but cannot make the child die with its parent.
class Preparation {
 public:
  /// If the program cannot be started, the child writes errno to `complaints`.
  Preparation(const Launch& launch, const Descriptor& complaints) : launch_{launch} {
    for (const auto& [name, value] : launch.environment) assignments_.push_back(formatted("{}={}", name, value));
    variables_ = pointers_to(assignments_);
    const Descriptor null{open("/dev/null", O_RDWR | O_CLOEXEC)};
    for (const int number : launch.descriptors)
      inherited_.push_back(raised(number == Launch::nothing || fcntl(number, F_GETFD) < 0 ? null.number() : number));
    complaints_ = raised(complaints.number());
  }

  /// Returns the child's process ID, or a negated errno.
  [[nodiscard, gnu::noinline]] pid_t start() const {
    // Block all signals, so that none of our handlers runs in the child.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t child = vfork();       // NOLINT(*vfork)
    if (child == 0) become_program();  // NOLINT(*Vfork)
    const int cause = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return child < 0 ? -cause : child;
  }

 private:
  [[nodiscard]] int first_free_number() const { return static_cast<int>(launch_.descriptors.size()); }

  /// Duplicates a descriptor to a number that is too high to be overwritten while the child's descriptors are put in
  /// place.
  [[nodiscard]] Descriptor raised(int number) const {
    Descriptor copy{fcntl(number, F_DUPFD_CLOEXEC, first_free_number() + 1)};
    if (!copy) throw_system_refusal("start " + launch_.arguments.front(), errno);
    return copy;
  }

  [[noreturn]] void become_program() const noexcept {
    constexpr int cannot_start = 127;
    if (launch_.dies_with_parent && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent_))
      _exit(cannot_start);
    if (launch_.in_own_session) setsid();
    for (int number = 0; number < first_free_number(); ++number) dup2(inherited_[number].number(), number);
    const int complaints = dup3(complaints_.number(), first_free_number(), O_CLOEXEC);
    closefrom(first_free_number() + 1);

    const struct sigaction by_default {};
    for (int signal = 1; signal < NSIG; ++signal) sigaction(signal, &by_default, nullptr);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    if (launch_.folder.empty() || chdir(launch_.folder.c_str()) == 0)
      execvpe(arguments_.front(), arguments_.data(), variables_.data());
    const int cause = errno;
    std::ignore = write(complaints, &cause, sizeof cause);
    _exit(cannot_start);
  }

  const Launch& launch_;
  pid_t parent_ = getpid();
  std::vector<char*> arguments_ = pointers_to(launch_.arguments);
  std::vector<std::string> assignments_;
  std::vector<char*> variables_;
  std::vector<Descriptor> inherited_;
  Descriptor complaints_;
};

}  // namespace

Variables own_environment() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (const char* equals = std::strchr(*entry, '='))
      variables.try_emplace(std::string(*entry, equals - *entry), equals + 1);
  return variables;
}

Ends make_pipe() {
  std::array<int, 2> numbers{};
  if (pipe2(numbers.data(), O_CLOEXEC) != 0) throw_system_refusal("make a pipe", errno);
  return {Descriptor{numbers[0]}, Descriptor{numbers[1]}};
}

Ends make_socket_pair() {
  std::array<int, 2> numbers{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, numbers.data()) != 0)
    throw_system_refusal("make a pair of sockets", errno);
  return {Descriptor{numbers[0]}, Descriptor{numbers[1]}};
}

Subprocess::Subprocess(const Launch& launch) : in_own_session_{launch.in_own_session} {
  Ends complaints = make_pipe();
  id_ = Preparation{launch, complaints.writing}.start();
  if (id_ < 0) throw_system_refusal("start " + launch.arguments.front(), -id_);
  complaints.writing = {};
  int cause = 0;
  if (TEMP_FAILURE_RETRY(read(complaints.reading.number(), &cause, sizeof cause)) <= 0) return;
  wait();
  if (cause == ENOENT && launch.folder.empty())
    throw MachineError{ErrorCode::missing_dependency, formatted("{} is not installed", launch.arguments.front())};
  throw_system_refusal("start " + launch.arguments.front(), cause);
}

Subprocess::~Subprocess() {
  kill();
  wait();
}

void Subprocess::kill() const {
  if (!exit_) ::kill(id_, SIGKILL);
}

Exit Subprocess::wait() {
  constexpr int signal_offset = 128;
  if (exit_) return *exit_;
  // Wait without reaping: a zombie keeps its ID, so the process group that is killed here cannot be another's.
  siginfo_t ending{};
  const bool has_ended = TEMP_FAILURE_RETRY(waitid(P_PID, id_, &ending, WEXITED | WNOWAIT)) == 0;
  if (has_ended && in_own_session_) ::kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
  exit_ =
      ending.si_code == CLD_EXITED ? Exit{ending.si_status} : Exit{signal_offset + ending.si_status, ending.si_status};
  return *exit_;
}

}  // namespace seedjudge
