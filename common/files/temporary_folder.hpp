#pragma once

#include <filesystem>
#include <string_view>

#include "common/files/descriptor.hpp"

namespace seedjudge {

/// A new hidden folder that only this user may enter. It is removed with all it holds.
class TemporaryFolder {
 public:
  static constexpr std::string_view name_prefix = ".seedjudge-";

  /// The default parent is the system's temporary folder.
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A TemporaryFolder that `remove_abandoned_folders` removes if its process is killed first.
class SelfCleaningFolder {
 public:
  explicit SelfCleaningFolder(const std::filesystem::path& parent);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }

 private:
  Descriptor lock_;  ///< It is declared first, so that the lock is held until the folder has been removed.
  TemporaryFolder folder_;
};

/// Removes the self-cleaning folders that this user's dead processes have left in `parent`, whose file system must
/// support locks.
void remove_abandoned_folders(const std::filesystem::path& parent);

}  // namespace seedjudge
