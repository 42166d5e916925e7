#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "arena/sandbox/process.hpp"
#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::sandbox {

/// Does a check every few milliseconds, on a thread of its own so that a slow one never delays the clock.
std::jthread keep_checking(std::function<void()> check);

/// A task's processes, with their view of the files and their limits on memory, processes and output. Time is the
/// business of `run` and `Session`, which both build on it. The command waits until its process is released.
class Enclosure {
 public:
  /// Throws MachineError if the sandbox does not start.
  Enclosure(const Task& task, bool with_proc, int socket = Launch::nothing);

  [[nodiscard]] Process& process() { return process_; }
  /// The folders in /proc of all that runs in it.
  [[nodiscard]] std::vector<std::filesystem::path> processes() const;
  /// A folder as the command sees it. The descriptor keeps a sandbox's files after the sandbox has gone.
  [[nodiscard]] Descriptor open_inside(const std::filesystem::path& folder) const;
  /// The memory limit bounds it too, because a file full of holes takes no memory until the judge reads it.
  [[nodiscard]] std::uint64_t largest_file() const { return std::min(limits_.output, memory_); }

  /// Reads what the command prints for up to `patience`. Returns whether it has ended.
  bool listen(Seconds patience);
  /// Kills the command. The first breach is the one that counts. Any thread may call it.
  void stop(Outcome breach);
  [[nodiscard]] std::optional<Outcome> breach() const;
  /// Waits until nothing is left of a command that has ended or been stopped. Exit status 0 counts as `answered`.
  Ending finish(std::uint64_t answer_bytes = 0);

 private:
  [[nodiscard]] std::uint64_t bytes_stored() const;
  void check_usage();
  [[nodiscard]] Outcome outcome_of(int status, std::uint64_t answer_bytes) const;
  [[nodiscard]] std::string failure_text(Outcome outcome, int status) const;

  const Limits limits_;
  const bool sandboxed_;
  const bool keeps_jit_cache_;
  const std::uint64_t memory_;
  Process process_;
  const Descriptor scratch_;
  const Descriptor proc_;
  std::atomic<Outcome> breach_ = Outcome::answered;
  bool was_over_ = false;
  std::jthread warden_;
};

}  // namespace seedjudge::sandbox
