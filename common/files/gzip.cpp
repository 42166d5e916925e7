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

void end_packing(z_stream* stream) {
  deflateEnd(stream);
  delete stream;
}

/// A BGZF member starts with this, and its size less one in two bytes. As any member, it ends with its unpacked size.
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

class Unpacker {
 public:
  /// `remedy` ends the message about the limit.
  Unpacker(std::size_t limit, std::string_view file, std::string_view remedy)
      : limit_{limit}, file_{file}, remedy_{remedy} {}

  /// Takes one member from `packed`.
  void take_member(std::string_view& packed) {
    Stream stream;
    for (int status = Z_OK; status != Z_STREAM_END;) {
      std::size_t made = 0;
      std::tie(status, made) = step(inflate, stream, Z_NO_FLUSH, packed, unpacked_.room());
      extend(made);
      if (status != Z_OK && status != Z_STREAM_END) fail(status == Z_BUF_ERROR ? "cut short" : "damaged");
    }
  }

  /// Takes all the BGZF members at the start of `packed`, and says if there were any.
  bool take_blocks(std::string_view& packed, ThreadPool& threads) {
    std::vector<std::string_view> blocks;
    std::vector<std::size_t> starts{unpacked_.bytes().size()};
    while (packed.starts_with(block_start) && packed.size() > block_header_bytes) {
      const std::size_t size = number_at<std::uint16_t>(packed, block_start.size()) + 1;
      if (size <= block_header_bytes || size > packed.size()) break;
      blocks.push_back(packed.substr(0, size));
      starts.push_back(starts.back() + number_at<std::uint32_t>(packed, size - sizeof(std::uint32_t)));
      packed.remove_prefix(size);
    }
    while (unpacked_.bytes().size() < starts.back())
      extend(std::min(unpacked_.room().size(), starts.back() - unpacked_.bytes().size()));
    char* first = unpacked_.room().data() - starts.back();
    threads.run(blocks.size(), [&](std::size_t i) {
      Stream stream;
      const std::span room{first + starts[i], first + starts[i + 1]};
      const auto [status, made] = step(inflate, stream, Z_FINISH, blocks[i], room);
      if (status != Z_STREAM_END || made != room.size() || !blocks[i].empty()) fail("damaged");
    });
    return !blocks.empty();
  }

  MappedBytes finish() { return std::move(unpacked_); }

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
    unpacked_.extend(made);
    if (unpacked_.bytes().size() > limit_)
      throw FormatError{formatted("{}: unpacks to more than the limit of {} bytes{}", file_, limit_, remedy_)};
  }
  [[noreturn]] void fail(std::string_view state) const {
    throw FormatError{formatted("{}: the gzip data is {}", file_, state)};
  }

  std::size_t limit_;
  std::string_view file_;
  std::string_view remedy_;
  MappedBytes unpacked_;
};

}  // namespace

MappedBytes gunzip(std::string_view packed, std::size_t limit, std::string_view file, ThreadPool* threads) {
  Unpacker unpacker{limit, file, "; gunzip it first"};
  // Tape and archive tools pad with zeros.
  while (packed.find_first_not_of('\0') != std::string_view::npos)
    if (threads == nullptr || !unpacker.take_blocks(packed, *threads)) unpacker.take_member(packed);
  return unpacker.finish();
}

MappedBytes gunzip_first_member(std::string_view packed, std::size_t limit, std::string_view file) {
  Unpacker unpacker{limit, file, /*remedy=*/""};
  unpacker.take_member(packed);
  return unpacker.finish();
}

std::string gzip_blocks(std::string_view bytes) {
  std::string blocks;
  for (std::size_t at = 0; at < bytes.size(); at += block_capacity) {
    GzipPacker packer;
    std::string member = packer.pack(bytes.substr(at, block_capacity));
    member += packer.finish();
    const std::size_t last = block_header_bytes + member.size() - plain_header_bytes - 1;
    blocks += formatted("{}{}{}", block_start, static_cast<char>(last), static_cast<char>(last >> 8));
    blocks.append(member, plain_header_bytes);
  }
  return blocks;
}

GzipPacker::GzipPacker() : stream_{new z_stream{}, end_packing} {
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, default_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc{};
}

std::string GzipPacker::pack(std::string_view piece) { return deflate_all(piece, Z_NO_FLUSH); }

std::string GzipPacker::finish() { return deflate_all({}, Z_FINISH); }

std::string GzipPacker::deflate_all(std::string_view piece, int flush) {
  std::string packed;
  std::array<char, 1 << 16> block;
  std::size_t made = 0;
  do {
    made = step(deflate, *stream_, flush, piece, block).second;
    packed.append(block.data(), made);
  } while (!piece.empty() || made == block.size());
  return packed;
}

}  // namespace seedjudge
