#pragma once

#include <filesystem>
#include <string_view>

#include "common/descriptor.hpp"

namespace seedjudge {

/// A file that lives in memory, for code that reads and writes by path. It needs no disk and leaves nothing behind.
class MemoryFile {
 public:
  MemoryFile();

  /// Good within this process.
  [[nodiscard]] std::filesystem::path path() const;
  void append(std::string_view bytes) const;

 private:
  Descriptor file_;
};

}  // namespace seedjudge
