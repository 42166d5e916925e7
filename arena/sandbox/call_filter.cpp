#include "arena/sandbox/call_filter.hpp"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace seedjudge::sandbox {

std::string call_filter() {
#if defined(__x86_64__)
  constexpr std::uint32_t architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
  constexpr std::uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
#error "name this processor's AUDIT_ARCH"
#endif
  constexpr std::uint32_t first_x32_call = 0x40000000;
  constexpr std::uint32_t memfd_secret_call = 447;  // Older headers lack it.

  std::vector<sock_filter> program;
  const auto load = [&](std::uint32_t offset) { program.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset}); };
  const auto skip = [&](std::uint16_t test, std::uint32_t value, std::uint8_t if_true, std::uint8_t if_false) {
    program.push_back({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), if_true, if_false, value});
  };
  const auto answer = [&](std::uint32_t action) { program.push_back({BPF_RET | BPF_K, 0, 0, action}); };
  const auto refuse_if = [&](std::uint16_t test, std::uint32_t value, std::uint32_t error) {
    skip(test, value, 0, 1);
    answer(SECCOMP_RET_ERRNO | error);
  };
  const auto refuse_first_argument = [&](std::uint32_t call, std::uint16_t test, std::uint32_t value) {
    skip(BPF_JEQ, call, 0, 4);
    load(offsetof(seccomp_data, args));
    refuse_if(test, value, EPERM);
    answer(SECCOMP_RET_ALLOW);
  };

  // Other calling conventions number the calls differently.
  load(offsetof(seccomp_data, arch));
  skip(BPF_JEQ, architecture, 1, 0);
  answer(SECCOMP_RET_KILL_PROCESS);
  load(offsetof(seccomp_data, nr));
  refuse_if(BPF_JGE, first_x32_call, ENOSYS);

  // Libraries take ENOSYS for an old kernel and fall back: from clone3, whose flags a filter cannot read, to clone.
  for (const std::uint32_t call : std::initializer_list<std::uint32_t>{
           SYS_add_key, SYS_keyctl, SYS_request_key, SYS_memfd_create, memfd_secret_call, SYS_shmget, SYS_msgget,
           SYS_semget, SYS_mq_open, SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog,
           SYS_ptrace, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_clone3})
    refuse_if(BPF_JEQ, call, ENOSYS);
  // In a user namespace of its own a solver could mount a file system that nobody measures.
  refuse_first_argument(SYS_clone, BPF_JSET, CLONE_NEWUSER);
  refuse_first_argument(SYS_unshare, BPF_JSET, CLONE_NEWUSER);
  // A virtual machine's sockets to its host belong to no network namespace.
  refuse_first_argument(SYS_socket, BPF_JEQ, AF_VSOCK);
  answer(SECCOMP_RET_ALLOW);
  return {reinterpret_cast<const char*>(program.data()), program.size() * sizeof(sock_filter)};
}

}  // namespace seedjudge::sandbox
