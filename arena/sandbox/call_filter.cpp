#include "arena/sandbox/call_filter.hpp"

#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>
#include <climits>
#include <memory>
#include <system_error>

#include "common/error.hpp"
#include "common/system/subprocess.hpp"

namespace seedjudge::sandbox {
namespace {

void check_seccomp(int result) {
  if (result < 0)
    throw MachineError{ErrorCode::sandbox_failed,
                       "cannot make the sandbox's filter: " + std::generic_category().message(-result)};
}

std::string compile_filter() {
  constexpr int memfd_secret_call = 447;  // Older headers lack it.
  const std::unique_ptr<void, decltype(&seccomp_release)> filter{seccomp_init(SCMP_ACT_ALLOW), seccomp_release};
  // Other calling conventions, such as i386 and x32, number the calls differently.
  check_seccomp(seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));

  // Libraries take ENOSYS to mean an old kernel, and fall back. In particular they fall back from clone3, whose flags a
  // filter cannot read, to clone.
  for (const int call : {SYS_add_key, SYS_keyctl, SYS_request_key, SYS_memfd_create, memfd_secret_call, SYS_shmget,
                         SYS_msgget, SYS_semget, SYS_mq_open, SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open,
                         SYS_userfaultfd, SYS_syslog, SYS_ptrace, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_clone3})
    check_seccomp(seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), call, 0));

  const auto refuse_first_argument = [&](int call, scmp_datum_t mask, scmp_datum_t value) {
    const scmp_arg_cmp test{.arg = 0, .op = SCMP_CMP_MASKED_EQ, .datum_a = mask, .datum_b = value};
    check_seccomp(seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(EPERM), call, 1, &test));
  };
  // In a user namespace of its own a solver could mount a file system that nobody measures.
  refuse_first_argument(SYS_clone, CLONE_NEWUSER, CLONE_NEWUSER);
  refuse_first_argument(SYS_unshare, CLONE_NEWUSER, CLONE_NEWUSER);
  // A virtual machine's sockets to its host belong to no network namespace. The kernel reads only 32 bits of the
  // family.
  refuse_first_argument(SYS_socket, UINT_MAX, AF_VSOCK);

  const Ends pipe = make_pipe();
  check_seccomp(seccomp_export_bpf(filter.get(), pipe.writing.number()));
  std::string program(PIPE_BUF, '\0');
  const ssize_t count = read(pipe.reading.number(), program.data(), program.size());
  check_seccomp(count > 0 && count < PIPE_BUF ? 0 : -EIO);
  program.resize(count);
  return program;
}

}  // namespace

const std::string& call_filter() {
  static const std::string program = compile_filter();
  return program;
}

}  // namespace seedjudge::sandbox
