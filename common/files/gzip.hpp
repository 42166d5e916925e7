#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/files/mapped_bytes.hpp"
#include "common/system/threads.hpp"

struct z_stream_s;

namespace seedjudge {

/// A file of raw numbers may begin with gzip's two magic bytes by chance. Zeros after the ten header bytes, as in a
/// 128-bit number below 2^80, rule gzip out, because no compressed stream begins with them.
inline bool is_gzip(std::string_view bytes) {
  constexpr std::string_view zeros{"\0\0\0\0\0\0", 6};
  return bytes.starts_with("\x1f\x8b") && !(bytes.size() >= 16 && bytes.substr(10, zeros.size()) == zeros);
}

/// Decompresses one gzip member or several. Throws a FormatError that names `file` if the data is damaged or cut short,
/// or decompresses to more than `limit` bytes. Members that state their size, as those of `gzip_blocks` and bgzip do,
/// are decompressed on the `threads`, if there are any.
MappedBytes gunzip(std::string_view compressed, std::size_t limit, std::string_view file,
                   ThreadPool* threads = nullptr);

/// The same for the first member alone. What follows it is ignored.
MappedBytes gunzip_first_member(std::string_view compressed, std::size_t limit, std::string_view file);

/// Compresses bytes as BGZF: small gzip members that state their size.
std::string gzip_blocks(std::string_view bytes);

/// Compresses a stream, piece by piece.
class GzipCompressor {
 public:
  GzipCompressor();

  /// These return the compressed bytes that are ready.
  std::string compress(std::string_view piece);
  std::string finish();

 private:
  std::string deflate_all(std::string_view piece, int flush);

  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

}  // namespace seedjudge
