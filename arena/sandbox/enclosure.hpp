#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "arena/sandbox/process.hpp"
#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::sandbox {

/// Calls `check` every few milliseconds. It runs on its own thread, so that a slow check never delays a time limit.
std::jthread keep_checking(std::function<void()> check);

/// A task's processes, with their view of the file system and their limits on memory, processes and output. Time limits
/// are left to `run` and `Session`, which both build on this class. The command starts at `process().release()`.
class Enclosure {
 public:
  /// Throws MachineError if the sandbox does not start.
  Enclosure(const Task& task, bool with_proc, int socket = Launch::nothing);

  [[nodiscard]] Process& process() { return process_; }
  /// The /proc folders of all the task's processes.
  [[nodiscard]] std::vector<std::filesystem::path> processes() const;
  /// A folder as the command sees it. The descriptor keeps a sandbox's files after the sandbox has gone.
  [[nodiscard]] Descriptor open_inside(const std::filesystem::path& folder) const;
  /// The largest answer allowed. The memory limit bounds it too, because a sparse file takes no memory until the judge
  /// reads it.
  [[nodiscard]] std::uint64_t largest_file() const { return std::min(limits_.output, memory_); }

  /// Reads what the command prints for up to `patience`. Returns whether it has ended.
  bool listen(Seconds patience);
  /// Kills the command for exceeding a limit. Only the first breach is recorded. Any thread may call it.
  void stop(Outcome breach);
  [[nodiscard]] std::optional<Outcome> breach() const;
  /// Waits until all processes of a command that has ended or been stopped are gone. Exit status 0 counts as
  /// `answered`.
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
