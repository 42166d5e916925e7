#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/files/gzip.hpp"
#include "common/text.hpp"
#include "common/text_reader.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

std::optional<std::string> unpacked(std::string_view packed, ThreadPool* threads) {
  constexpr std::size_t limit = 1 << 16;
  try {
    return std::string{gunzip(packed, limit, "the input", threads).bytes()};
  } catch (const FormatError&) {
    return std::nullopt;
  }
}

bool fuzz_gzip(std::string_view bytes) {
  const auto by_blocks = unpacked(bytes, &context().threads);
  // A block that misstates its size is still a gzip member, so only one way round must hold.
  if (by_blocks) require(unpacked(bytes, nullptr) == by_blocks, "blocks unpack as a stream does");
  return by_blocks.has_value();
}

bool fuzz_packed(std::string_view bytes) {
  if (compression_of(bytes) == Compression::none || is_gzip(bytes)) return false;
  std::string contents;
  decompress(bytes, "the input", [&](std::string_view piece) {
    if (contents.append(piece).size() > 1 << 16) throw FormatError{"it is too long to be quick"};
  });
  require(is_tar(contents) || InputFile{FileOf{bytes}.path()}.bytes() == contents, "a file is what it unpacks to");
  return true;
}

/// Each line's number, as a message gives it, and its words.
std::string lines_of(TextReader text) {
  std::string lines;
  while (text.next_filled_line()) {
    try {
      text.fail(text.rest_of_line());
    } catch (const FormatError& error) {
      lines += concat(error.what(), '\n');
    }
  }
  return lines;
}

bool fuzz_text(std::string_view bytes) {
  TextReader text{FileOf{bytes}.path(), '%'};
  if (!text.next_filled_line()) return false;
  const auto piece_bytes = text.integer("the size of a piece", 1, 100);
  std::string in_pieces;
  for (const TextReader& piece : text.split_rest(piece_bytes)) in_pieces += lines_of(piece);
  require(in_pieces == lines_of(text), "text reads in pieces as it does whole");
  return true;
}

const Registration gzip_target{"gzip", fuzz_gzip};
const Registration packed_target{"packed", fuzz_packed};
const Registration text_target{"text", fuzz_text};

}  // namespace
}  // namespace seedjudge::fuzz
