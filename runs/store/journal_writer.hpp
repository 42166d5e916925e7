#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

/// Adds records to a claimed run directory, from any thread. A record survives a crash of the process once `add`
/// returns. It syncs to the disk at most once a second.
class JournalWriter {
 public:
  JournalWriter(const std::filesystem::path& folder, const Job& job);
  ~JournalWriter();
  JournalWriter(const JournalWriter&) = delete;
  JournalWriter& operator=(const JournalWriter&) = delete;

  /// `solution` holds the bytes of the solution's file. Throws MachineError if the disk is full.
  void add(Record record, std::optional<std::string_view> solution);
  /// Adds the record of a failure, with the answer that was rejected.
  void add_rejected(Record record, std::string_view answer);
  /// Adds a record of another run, with its file if it has one.
  void copy(const StoredRun& from, std::size_t position);
  /// Waits until all is on the disk.
  void sync();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Returns once each journal that is now in the folder has been closed.
void await_writers(const std::filesystem::path& folder);
}  // namespace seedjudge::runs
