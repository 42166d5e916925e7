#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace seedjudge::runs {

using ByteSink = std::function<void(std::string_view)>;

/// A range of bytes in a file on disk.
struct Extent {
  std::filesystem::path file;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  bool operator==(const Extent&) const = default;

  /// Throws InputError if the file cannot be read, and FormatError if it ends too soon.
  void read(const ByteSink& sink) const;
  [[nodiscard]] std::string read() const;
  /// Visits each complete line, including its newline, with its offset. A line longer than `longest` is truncated to
  /// `longest` + 1 bytes.
  void read_lines(std::size_t longest, const std::function<void(std::string_view, std::uint64_t)>& visit) const;
};

/// The files of a run by their names within it, whether it is a folder or a tar archive of one.
using Bundle = std::map<std::string, Extent>;

/// Takes plain files only, and no hidden ones. Throws InputError, or FormatError for a damaged archive.
Bundle open_bundle(const std::filesystem::path& path);

void write_tar(const Bundle& bundle, const std::filesystem::path& archive);

}  // namespace seedjudge::runs
