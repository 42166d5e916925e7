#include "common/files/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <tuple>
#include <vector>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

constexpr int gzip_window_bits = MAX_WBITS + 16;
constexpr int default_memory_level = 8;
/// zlib counts bytes in 32 bits, and a limit is checked between steps.
constexpr std::size_t largest_step = 1 << 20;

/// Runs zlib once, drops what it consumed from `input`, and returns its status and the number of bytes it made.
std::pair<int, std::size_t> step(int (*code)(z_stream*, int), z_stream& stream, int flush, std::string_view& input,
                                 std::span<char> output) {
  const std::size_t offered = std::min(input.size(), largest_step);
  const std::size_t room = std::min(output.size(), largest_step);
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(offered);
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(room);
  const int status = code(&stream, flush);
  if (status == Z_MEM_ERROR) throw std::bad_alloc{};
  input.remove_prefix(offered - stream.avail_in);
  return {status, room - stream.avail_out};
}

void end_deflating(z_stream* stream) {
  deflateEnd(stream);
  delete stream;
}

/// A BGZF member starts with these bytes, followed by its size minus one in two bytes. Like any gzip member, it ends
/// with its decompressed size.
constexpr std::string_view block_start{"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0", 16};
constexpr std::size_t block_header_bytes = block_start.size() + 2;
constexpr std::size_t plain_header_bytes = 10;
constexpr std::size_t block_capacity = 0xff00;

template <class Number>
Number number_at(std::string_view bytes, std::size_t at) {
  Number number = 0;
  std::memcpy(&number, bytes.data() + at, sizeof number);
  return number;
}

class Decompressor {
 public:
  /// `remedy` ends the message about the limit.
  Decompressor(std::size_t limit, std::string_view file, std::string_view remedy)
      : limit_{limit}, file_{file}, remedy_{remedy} {}

  /// Decompresses one member, and removes it from the front of `compressed`.
  void take_member(std::string_view& compressed) {
    Stream stream;
    for (int status = Z_OK; status != Z_STREAM_END;) {
      std::size_t made = 0;
      std::tie(status, made) = step(inflate, stream, Z_NO_FLUSH, compressed, output_.room());
      extend(made);
      if (status != Z_OK && status != Z_STREAM_END) fail(status == Z_BUF_ERROR ? "cut short" : "damaged");
    }
  }

  /// Does the same in parallel for all the BGZF members at the front of `compressed`. Returns whether there were any.
  bool take_blocks(std::string_view& compressed, ThreadPool& threads) {
    std::vector<std::string_view> blocks;
    std::vector<std::size_t> starts{output_.bytes().size()};
    while (compressed.starts_with(block_start) && compressed.size() > block_header_bytes) {
      const std::size_t size = number_at<std::uint16_t>(compressed, block_start.size()) + 1;
      if (size <= block_header_bytes || size > compressed.size()) break;
      blocks.push_back(compressed.substr(0, size));
      starts.push_back(starts.back() + number_at<std::uint32_t>(compressed, size - sizeof(std::uint32_t)));
      compressed.remove_prefix(size);
    }
    while (output_.bytes().size() < starts.back())
      extend(std::min(output_.room().size(), starts.back() - output_.bytes().size()));
    char* first = output_.room().data() - starts.back();
    threads.run(blocks.size(), [&](std::size_t i) {
      Stream stream;
      const std::span room{first + starts[i], first + starts[i + 1]};
      const auto [status, made] = step(inflate, stream, Z_FINISH, blocks[i], room);
      if (status != Z_STREAM_END || made != room.size() || !blocks[i].empty()) fail("damaged");
    });
    return !blocks.empty();
  }

  MappedBytes finish() { return std::move(output_); }

 private:
  struct Stream : z_stream {
    Stream() : z_stream{} {
      if (inflateInit2(this, gzip_window_bits) != Z_OK) throw std::bad_alloc{};
    }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() { inflateEnd(this); }
  };

  void extend(std::size_t made) {
    output_.extend(made);
    if (output_.bytes().size() > limit_)
      throw format_error(ErrorCode::limit_exceeded, file_,
                         formatted("decompresses to more than the limit of {} bytes{}", limit_, remedy_));
  }
  [[noreturn]] void fail(std::string_view state) const {
    throw format_error(ErrorCode::damaged_archive, file_, formatted("the gzip data is {}", state));
  }

  std::size_t limit_;
  std::string_view file_;
  std::string_view remedy_;
  MappedBytes output_;
};

}  // namespace

MappedBytes gunzip(std::string_view compressed, std::size_t limit, std::string_view file, ThreadPool* threads) {
  Decompressor decompressor{limit, file, "; gunzip it first"};
  // Tape and archive tools pad with zeros.
  while (compressed.find_first_not_of('\0') != std::string_view::npos)
    if (threads == nullptr || !decompressor.take_blocks(compressed, *threads)) decompressor.take_member(compressed);
  return decompressor.finish();
}

MappedBytes gunzip_first_member(std::string_view compressed, std::size_t limit, std::string_view file) {
  Decompressor decompressor{limit, file, /*remedy=*/""};
  decompressor.take_member(compressed);
  return decompressor.finish();
}

std::string gzip_blocks(std::string_view bytes) {
  std::string blocks;
  for (std::size_t at = 0; at < bytes.size(); at += block_capacity) {
    GzipCompressor compressor;
    std::string member = compressor.compress(bytes.substr(at, block_capacity));
    member += compressor.finish();
    const std::size_t last = block_header_bytes + member.size() - plain_header_bytes - 1;
    blocks += formatted("{}{}{}", block_start, static_cast<char>(last), static_cast<char>(last >> 8));
    blocks.append(member, plain_header_bytes);
  }
  return blocks;
}

GzipCompressor::GzipCompressor() : stream_{new z_stream{}, end_deflating} {
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, default_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc{};
}

std::string GzipCompressor::compress(std::string_view piece) { return deflate_all(piece, Z_NO_FLUSH); }

std::string GzipCompressor::finish() { return deflate_all({}, Z_FINISH); }

std::string GzipCompressor::deflate_all(std::string_view piece, int flush) {
  std::string compressed;
  std::array<char, 1 << 16> block;
  std::size_t made = 0;
  do {
    made = step(deflate, *stream_, flush, piece, block).second;
    compressed.append(block.data(), made);
  } while (!piece.empty() || made == block.size());
  return compressed;
}

}  // namespace seedjudge
