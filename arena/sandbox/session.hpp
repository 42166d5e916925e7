#pragma once

#include "arena/sandbox/enclosure.hpp"

namespace seedjudge::sandbox {

/// A long-lived command that talks with the judge over a Unix socket. It gets the same file view, system call filter
/// and limits as with `run`, but the task's answer and time limit are not used. It dies with this object, or with the
/// thread that made it.
class Session {
 public:
  /// The command finds its end of the socket as this descriptor.
  static constexpr int socket_number = 3;

  /// Starts the command. Throws MachineError if the sandbox does not start.
  explicit Session(const Task& task);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// The judge's end of the socket: a stream that can also carry descriptors. It reaches its end when the command ends.
  [[nodiscard]] const Descriptor& socket() const { return sockets_.reading; }
  [[nodiscard]] bool is_running() const { return is_running_; }
  /// What it has printed since the last call. The output limit starts anew with each call.
  Printed take_printed() { return enclosure_.process().take_printed(); }

  /// Kills the command. Unless it had ended or passed a limit, `reason` becomes its outcome. Any thread may call it.
  /// Under a debugger or profiler it only hangs up, so that the tool can finish its work.
  void kill(Outcome reason = Outcome::timed_out);
  /// Waits until the command has ended and nothing is left of it. Exit status 0 counts as `answered`.
  Ending finish();

 private:
  bool attached_;
  Ends sockets_ = make_socket_pair();
  Enclosure enclosure_;
  std::atomic<bool> is_running_ = true;
  std::jthread listener_;  ///< Keeps the pipes from filling while the judge waits on the socket.
};

}  // namespace seedjudge::sandbox
