#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "common/files/descriptor.hpp"
#include "runs/store/journal_writer.hpp"
#include "runs/store/stored_run.hpp"

// Writes a run directory. Any number of processes may do so at once, as each has its own journal.
namespace seedjudge::runs {

/// Writes the bytes that `read` passes on, as they are, making the folder if need be.
void write_copy(const std::filesystem::path& copy, const std::function<void(const ByteSink&)>& read);

/// False for a folder that is absent or empty. Throws InputError if it holds other files.
bool holds_run(const std::filesystem::path& folder);
/// Makes `folder` the run directory of `job`, unless it already is. Throws InputError if it holds another job or other
/// files.
void claim_folder(const std::filesystem::path& folder, const Job& job);

/// Copies `source` into a claimed folder, unless the copy is there.
void keep_file(const std::filesystem::path& folder, const KeptFile& file, const std::filesystem::path& source);
/// The name and hash of a run's copy of `source`. The name depends only on the contents, the `tag` and the extensions.
KeptFile describe_file(const std::filesystem::path& source, std::string_view tag = "");

/// A named lock in a folder, which excludes other processes. On a file system without locks it excludes nobody.
class FolderLock {
 public:
  /// Calls `before_waiting` if another process has the lock.
  FolderLock(
      const std::filesystem::path& folder, const std::string& name,
      const std::function<void()>& before_waiting = [] {});

 private:
  Descriptor file_;
};

void write_manifest(const std::filesystem::path& folder, const Manifest& manifest);

}  // namespace seedjudge::runs
