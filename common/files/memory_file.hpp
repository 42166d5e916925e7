#pragma once

#include <filesystem>
#include <string_view>

#include "common/files/descriptor.hpp"
#include "common/files/temporary_folder.hpp"

namespace seedjudge {

/// A file that lives in memory, for code that reads and writes by path. It needs no disk and leaves nothing behind.
class MemoryFile {
 public:
  MemoryFile();

  /// The path is valid only within this process.
  [[nodiscard]] std::filesystem::path path() const;
  void append(std::string_view bytes) const;

 private:
  Descriptor file_;
};

/// A MemoryFile with a chosen name, for a writer that picks its format by the name.
class NamedMemoryFile {
 public:
  explicit NamedMemoryFile(const std::string& name) : path_{folder_.path() / name} {
    create_symlink(file_.path(), path_);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Gives its memory back.
  void clear() const { resize_file(path_, 0); }

 private:
  MemoryFile file_;
  TemporaryFolder folder_;
  std::filesystem::path path_;
};

}  // namespace seedjudge
