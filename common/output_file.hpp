#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/files/archive.hpp"
#include "common/files/descriptor.hpp"
#include "common/files/gzip.hpp"
#include "common/system/threads.hpp"

namespace seedjudge {

/// A file that appears whole at `commit`, or not at all. Until then it has no name, so even a killed process leaves
/// nothing behind; a file system without O_TMPFILE gets a hidden temporary file instead.
///  - A name that ends in .gz, .bz2, .xz or .zst is compressed so. The name of another compression or of an
///    archive is refused.
///  - "-" is standard output.
///  - A symbolic link is followed. Devices and pipes are written in place, and a reader that leaves is no error.
///  - A path that cannot be written is an InputError; a full disk is a MachineError.
class OutputFile {
 public:
  enum class Compress { by_name, never };

  explicit OutputFile(const std::filesystem::path& path, Compress compress = Compress::by_name);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void write_number(std::int64_t number, char separator);
  /// Writes make(0) to make(count - 1), which are made, and compressed if need be, on all threads.
  void write_pieces(std::size_t count, ThreadPool& threads, const std::function<std::string(std::size_t)>& make);
  void commit();

 private:
  void open_temporary();
  void publish_temporary();
  void encode(std::string_view bytes);
  void send(std::string_view bytes);

  std::string name_;
  std::filesystem::path target_;          ///< Empty if the file is written in place.
  std::filesystem::path temporary_path_;  ///< Empty while the temporary file has no name.
  Descriptor file_;
  std::optional<GzipCompressor> gzip_;
  std::optional<ArchiveWriter> other_compressor_;
  std::string pending_;
};

/// Whether the path is "-" or another name for standard output, such as /dev/stdout.
bool is_standard_output(const std::filesystem::path& path);

/// Throws what opening an OutputFile would, and changes nothing.
void require_writable(const std::filesystem::path& path);

/// Writes a whole file at once, through an OutputFile.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file{path};
  file.write(bytes);
  file.commit();
}

}  // namespace seedjudge
