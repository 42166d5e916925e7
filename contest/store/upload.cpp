#include "contest/store/upload.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <array>

#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/seed.hpp"
#include "common/text/format.hpp"
#include "contest/refusal.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::size_t upload_name_size = 32;

/// Counts what a stream of gzip members decompresses to, and keeps none of it. It stops at what is not gzip.
class DecompressedSize {
 public:
  explicit DecompressedSize(std::int64_t limit) : left_{limit} {
    constexpr int gzip_only = 16 + MAX_WBITS;
    if (inflateInit2(&stream_, gzip_only) != Z_OK) throw std::bad_alloc{};
  }
  ~DecompressedSize() { inflateEnd(&stream_); }
  DecompressedSize(const DecompressedSize&) = delete;
  DecompressedSize& operator=(const DecompressedSize&) = delete;

  /// Returns whether the total is still within the limit.
  bool add(std::string_view piece) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece.data()));
    stream_.avail_in = piece.size();
    std::array<Bytef, 1 << 15> dropped;
    while (is_gzip_ && left_ >= 0 && stream_.avail_in > 0) {
      stream_.next_out = dropped.data();
      stream_.avail_out = dropped.size();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      left_ -= std::ssize(dropped) - stream_.avail_out;
      is_gzip_ = (status == Z_STREAM_END ? inflateReset(&stream_) : status) == Z_OK;
    }
    return left_ >= 0;
  }

 private:
  z_stream stream_{};
  std::int64_t left_;
  bool is_gzip_ = true;
};

Refusal decompresses_past(std::int64_t limit) {
  return {HttpStatus::too_large, ErrorCode::too_large,
          formatted("the solution decompresses to more than this board's limit of {} bytes", limit)};
}

/// Applies the same limit to bzip2, xz and zstd, once the file is complete. Damage is left for the verifier to report.
void require_decompresses_within(const std::filesystem::path& file, std::int64_t limit) try {
  const auto pages = map_file(file);
  if (is_gzip(pages.bytes()) || compression_of(pages.bytes()) == Compression::none) return;
  decompress(pages.bytes(), "the solution", [&, left = limit](std::string_view piece) mutable {
    if ((left -= std::ssize(piece)) < 0) throw decompresses_past(limit);
  });
} catch (const FormatError&) {
  return;
} catch (...) {
  unlink(file.c_str());
  throw;
}

}  // namespace

std::string bytes_of(const Body& body, std::int64_t limit, std::string_view what) {
  if (body.bytes > limit)
    throw Refusal{HttpStatus::too_large, ErrorCode::too_large,
                  formatted("{} is past the limit of {} bytes", what, limit)};
  std::string bytes;
  body.read([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

Upload::Upload(const std::filesystem::path& folder, const Body& body, std::int64_t limit)
    : file_{folder / Seed::from_entropy().hex().substr(0, upload_name_size)} {
  if (body.bytes > limit)
    throw Refusal{HttpStatus::too_large, ErrorCode::too_large,
                  formatted("the solution has {} bytes, past this board's limit of {}", body.bytes, limit)};
  OutputFile output{file_};
  Sha256 hash;
  DecompressedSize decompressed{limit};
  body.read([&](std::string_view piece) {
    if (!decompressed.add(piece)) throw decompresses_past(limit);
    hash.add_text(piece);
    output.write(piece);
  });
  output.commit();
  require_decompresses_within(file_, limit);
  sync_to_disk(folder);
  hash_ = hash.finish();
}

Upload::~Upload() {
  if (!kept_) unlink(file_.c_str());
}

bool Upload::is_name(std::string_view name) {
  return name.size() == upload_name_size && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace seedjudge::contest
