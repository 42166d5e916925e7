#pragma once

#include <sys/types.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "arena/sandbox/limits.hpp"
#include "common/system/subprocess.hpp"

namespace seedjudge::sandbox {

struct Start {
  std::string command;
  std::optional<std::vector<std::string>> options;  ///< Bubblewrap's options. Without them there is no sandbox.
  Variables environment;
  std::filesystem::path folder;  ///< The working folder, where there is no sandbox; by default the judge's.
  int socket = Launch::nothing;  ///< The command inherits it as descriptor 3.
  std::size_t tail_bytes = 0;    ///< How much of each stream is kept.
  /// The command reads the judge's standard input, prints to its standard error, and stays in its session.
  bool attached = false;
};

struct Printed {
  std::uint64_t bytes = 0;
  std::string stdout_tail;
  std::string stderr_tail;
};

/// A shell command and all its descendants. The command waits until `release` is called, so that setting up the sandbox
/// is not timed. It is killed when this object is destroyed, or when the thread that made it or the judge ends.
class Process {
 public:
  /// Throws MachineError.
  explicit Process(const Start& start);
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
  /// Waits until all processes of a command that has ended or been killed are gone. Returns the exit status as a shell
  /// would.
  int finish();

  /// Whether `finish` found that a signal had ended bubblewrap itself.
  [[nodiscard]] bool was_torn_down() const { return torn_down_; }
  /// What it has printed since the last call. Any thread may call these two.
  Printed take_printed();
  [[nodiscard]] std::uint64_t bytes_printed() const;

 private:
  /// Returns whether there was anything to read.
  bool read_from(Descriptor& pipe);
  ssize_t read_locked(const Descriptor& pipe);

  bool sandboxed_;
  std::size_t tail_bytes_;
  bool torn_down_ = false;
  std::optional<Subprocess> child_;
  pid_t leader_ = 0;
  Descriptor gate_;  ///< A socket that releases the command, and is closed when the leader ends.
  /// Closing it kills a command without a sandbox. With a sandbox, it holds bubblewrap's report.
  Descriptor lifeline_;
  Descriptor stdout_;
  Descriptor stderr_;
  mutable std::mutex reading_;
  Printed printed_;
};

}  // namespace seedjudge::sandbox
