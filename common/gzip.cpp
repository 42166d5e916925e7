#include "common/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "common/error.hpp"
#include "common/text.hpp"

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

}  // namespace

Pages gunzip(std::string_view packed, std::size_t limit, std::string_view file) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end_on_exit{&stream, inflateEnd};

  Pages unpacked;
  while (true) {
    const auto [status, made] = step(inflate, stream, Z_NO_FLUSH, packed, unpacked.room());
    unpacked.extend(made);
    if (unpacked.bytes().size() > limit)
      throw FormatError{concat(file, ": unpacks to more than the limit of ", limit, " bytes; gunzip it first")};
    if (status == Z_STREAM_END) {
      // Tape and archive tools pad with zeros.
      if (packed.find_first_not_of('\0') == std::string_view::npos) return unpacked;
      inflateReset(&stream);
    } else if (status != Z_OK) {
      throw FormatError{concat(file, ": the gzip data is ", status == Z_BUF_ERROR ? "cut short" : "damaged")};
    }
  }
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
