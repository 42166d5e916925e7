#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "common/files/descriptor.hpp"
#include "runs/store/journal_writer.hpp"
#include "runs/store/stored_run.hpp"

// Writing a run's folder. Any number of processes may do so at once, as each has a journal of its own.
namespace seedjudge::runs {

/// Writes the bytes that `read` passes on, as they are, making the folder if need be.
void write_copy(const std::filesystem::path& copy, const std::function<void(const ByteSink&)>& read);

/// False for a folder that is absent or empty. Throws InputError if it holds other files.
bool holds_run(const std::filesystem::path& folder);
/// Makes `folder` that of `job`, or finds that it is. Throws InputError if it holds another job or other files.
void claim_folder(const std::filesystem::path& folder, const Job& job);

/// Copies `source` into a claimed folder, unless the copy is there.
void keep_file(const std::filesystem::path& folder, const KeptFile& file, const std::filesystem::path& source);
/// What a run calls the copy of `source`. The name follows from the contents, the `tag` and the extensions alone.
KeptFile describe_file(const std::filesystem::path& source, std::string_view tag = "");

/// Keeps other processes from holding the lock of this name. A file system without locks keeps nobody out.
class FolderLock {
 public:
  /// Calls `before_waiting` if another process has the lock.
  FolderLock(
      const std::filesystem::path& folder, const std::string& name,
      const std::function<void()>& before_waiting = [] {});

 private:
  Descriptor file_;
};

void write_manifest(const std::filesystem::path& folder, const Manifest& seal);

}  // namespace seedjudge::runs
