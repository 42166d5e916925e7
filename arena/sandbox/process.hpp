#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arena/sandbox/limits.hpp"
#include "common/files/descriptor.hpp"

namespace seedjudge::sandbox {

/// A shell command and all that it starts. It waits at a gate until it is released, so that setting up a sandbox is
/// not on its clock. It dies with this object, with the thread that made it, or with the judge.
class Process {
 public:
  /// `options` are bubblewrap's; without them there is no sandbox. Throws MachineError.
  Process(const std::string& command, const std::optional<std::vector<std::string>>& options,
          const std::vector<std::string>& environment);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The shell that waits for the command: a sandbox's first process, or else the leader of a session.
  [[nodiscard]] pid_t leader() const { return leader_; }

  /// Sets the limits that the kernel enforces.
  void restrict(const Limits& limits) const;
  void release() const;
  /// Reads what it prints for up to `patience`. Returns whether the command has ended.
  bool listen(Seconds patience);
  /// Any thread may call it.
  void kill() const;
  /// Waits until nothing is left of a command that has ended or been killed. Gives the status as a shell would.
  int finish();

  /// Whether `finish` found that a signal had ended bubblewrap itself.
  [[nodiscard]] bool was_torn_down() const { return torn_down_; }
  [[nodiscard]] std::uint64_t bytes_printed() const { return bytes_printed_; }
  [[nodiscard]] const std::string& stdout_tail() const { return stdout_tail_; }
  [[nodiscard]] const std::string& stderr_tail() const { return stderr_tail_; }

 private:
  /// Whether there was anything to read.
  bool read_from(Descriptor& pipe);

  bool sandboxed_;
  bool torn_down_ = false;
  pid_t child_ = 0;  ///< 0 once it has been waited for.
  pid_t leader_ = 0;
  Descriptor gate_;      ///< Hangs up when the leader ends.
  Descriptor lifeline_;  ///< In a sandbox, bubblewrap's report instead.
  Descriptor stdout_;
  Descriptor stderr_;
  std::uint64_t bytes_printed_ = 0;
  std::string stdout_tail_;
  std::string stderr_tail_;
};

}  // namespace seedjudge::sandbox
