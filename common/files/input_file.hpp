#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/files/mapped_bytes.hpp"
#include "common/system/threads.hpp"

namespace seedjudge {

/// The most that a pipe may deliver or a compressed file decompress to. A plain file is mapped, and has no such limit.
inline constexpr std::size_t max_buffered_bytes = std::size_t{2} << 30;
/// Beyond this many bytes, a file may expand by `max_compression_ratio` at most, so a small file cannot fill the
/// memory.
inline constexpr std::size_t decompression_allowance = std::size_t{256} << 20;
inline constexpr std::size_t max_compression_ratio = 50;

/// All the bytes of a file or pipe, or of standard input for "-". Gzip, bzip2, xz and zstd are known by their
/// content and decompressed. A tar archive stands for its only file, or for NAME/NAME.*, as SuiteSparse ships a matrix.
class InputFile {
 public:
  /// Throws InputError if the file cannot be read, and FormatError if it cannot be decompressed or is past a limit.
  /// Gzip that comes in blocks is decompressed on the `threads`, if there are any.
  explicit InputFile(const std::filesystem::path& path, ThreadPool* threads = nullptr);

  /// What messages call the file.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  void choose_file_in_tar();

  std::string name_;
  MappedBytes pages_;
  std::string_view bytes_;
};

/// Throws the InputError that opening the file would, without taking anything from a pipe.
void require_readable(const std::filesystem::path& path);

}  // namespace seedjudge
