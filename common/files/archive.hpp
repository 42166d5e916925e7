#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/file_name.hpp"

struct archive;

// Tar, bzip2, xz and zstd are handled by libarchive. It does not check gzip's CRC, so gzip is left to gzip.hpp.
namespace seedjudge {

/// Detects the compression from a file's first bytes.
Compression compression_of(std::string_view bytes);

/// Decompresses bzip2, xz or zstd, and passes the output to `take` piece by piece. Throws a FormatError that names
/// `file` if the data is damaged or cut short.
void decompress(std::string_view compressed, std::string_view file, const std::function<void(std::string_view)>& take);

struct TarFile {
  std::string name;  ///< As the archive has it, so it is not to be trusted.
  std::uint64_t offset;
  std::uint64_t bytes;
};

bool is_tar(std::string_view bytes);

/// Locates the regular files in a tar archive. Returns none if the bytes are not an archive, and throws a FormatError
/// if it is damaged.
std::vector<TarFile> files_in_tar(std::string_view bytes, std::string_view file);

struct ArchiveMember {
  enum class Kind { folder, file, program, link, special };

  std::string name;  ///< As the archive has it, so it is not to be trusted.
  Kind kind = Kind::file;
};

/// Reads a zip or uncompressed tar archive. Each member goes to `begin`, and then its bytes go to `take`, piece by
/// piece. Throws a FormatError that names `file` if the bytes are no such archive, or are damaged or encrypted.
void read_archive(std::string_view bytes, std::string_view file, const std::function<void(const ArchiveMember&)>& begin,
                  const std::function<void(std::string_view)>& take);

/// Writes a stream, piece by piece. Each call returns the bytes that are ready.
class ArchiveWriter {
 public:
  /// A tar archive.
  ArchiveWriter();
  /// One file, compressed with bzip2, xz or zstd.
  explicit ArchiveWriter(Compression compression);
  ArchiveWriter(const ArchiveWriter&) = delete;
  ArchiveWriter& operator=(const ArchiveWriter&) = delete;

  void start_file(const std::string& name, std::uint64_t bytes, bool is_program = false);
  std::string write(std::string_view piece);
  std::string finish();

 private:
  void open();
  void check(std::int64_t status) const;

  std::string ready_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace seedjudge
