#pragma once

#include "common/descriptor.hpp"
#include "common/temporary_folder.hpp"

namespace seedjudge {

/// A TemporaryFolder that `sweep_folders` removes if its process is killed first.
class SweptFolder {
 public:
  explicit SweptFolder(const std::filesystem::path& parent);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }

 private:
  Descriptor lock_;  ///< Outlives the folder.
  TemporaryFolder folder_;
};

/// Removes those in `parent` that this user's dead processes have left. Its file system must have locks.
void sweep_folders(const std::filesystem::path& parent);

}  // namespace seedjudge
