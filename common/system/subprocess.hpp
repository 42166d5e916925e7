#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files/descriptor.hpp"

namespace seedjudge {

using Variables = std::map<std::string, std::string>;

/// A copy of this process's variables.
Variables own_environment();

/// The two ends of a pipe or of a pair of sockets. A child inherits one only if its `Launch` lists it.
struct Ends {
  Descriptor reading;
  Descriptor writing;
};

/// Both throw MachineError. Either end of the sockets can read and write.
Ends make_pipe();
Ends make_socket_pair();

/// How to start a program.
struct Launch {
  /// In `descriptors`, it stands for /dev/null.
  static constexpr int nothing = -1;

  std::vector<std::string> arguments;  ///< The first is the program. Without a slash, it is sought on our own PATH.
  Variables environment = own_environment();
  std::filesystem::path folder;  ///< The working folder; by default ours.
  /// The parent's descriptors that become the child's 0, 1, 2 and so on. The child inherits no others.
  std::vector<int> descriptors{nothing, STDOUT_FILENO, STDERR_FILENO};
  /// If set, it gets no signals from the terminal, and its process group is killed when it ends.
  bool in_own_session = false;
  bool dies_with_parent = true;  ///< Linux kills it when the *thread* that started it ends.
};

/// How a process ended.
struct Exit {
  int status = 0;  ///< As a shell gives it: 128 plus the signal, if there was one.
  int signal = 0;  ///< 0 if it exited by itself.
};

/// A child process that runs another program, and is killed with this object. None of our code runs in the child, and
/// our memory is not copied for it, so the parent may have threads and use CUDA.
class Subprocess {
 public:
  /// The child starts with no signal blocked or ignored. Throws MachineError if the program cannot be started.
  explicit Subprocess(const Launch& launch);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  /// Does nothing once `wait` has returned.
  void kill() const;
  /// Waits for the end. Later calls give the same answer.
  Exit wait();

 private:
  pid_t id_ = 0;
  bool in_own_session_;
  std::optional<Exit> exit_;
};

}  // namespace seedjudge
