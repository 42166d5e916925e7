#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "common/hashing/sha256.hpp"

namespace seedjudge::runs {

/// A snapshot of a file, or of all the files in a folder. It leaves out files that the judge itself changes or that
/// cannot affect a solver: stored runs, the judge's log, version control's folder and Python's caches.
class FileTree {
 public:
  FileTree(const std::filesystem::path& root, std::span<const std::filesystem::path> hidden);

  /// A hash of the names and contents that does not depend on where the tree lies. For a large tree, sizes and times
  /// stand in for the contents.
  [[nodiscard]] const Digest& digest() const { return digest_; }
  /// A file that has since been edited, added or removed, if any has. Contents are read only if a size or time differs.
  [[nodiscard]] std::optional<std::filesystem::path> changed_file() const;

 private:
  struct File {
    std::filesystem::path path;
    std::uintmax_t bytes = 0;
    std::filesystem::file_time_type written;

    bool operator==(const File&) const = default;
  };

  [[nodiscard]] std::vector<File> listed() const;
  [[nodiscard]] Digest digest_of(std::span<const File> files) const;

  std::filesystem::path root_;
  std::vector<std::filesystem::path> hidden_;
  std::vector<File> files_;
  Digest digest_;
};

}  // namespace seedjudge::runs
