#include "common/text_reader.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr unsigned utf16_mark = 0xfeff;

/// For UTF-16 text, which of a unit's two bytes is the low one. Without a mark, the first letter is taken for ASCII.
std::optional<std::size_t> utf16_low_byte(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return std::nullopt;
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != '\0' && bytes[1] == '\0')) return 0;
  if (bytes.starts_with("\xfe\xff") || (bytes[0] == '\0' && bytes[1] != '\0')) return 1;
  return std::nullopt;
}

/// Only comments may hold letters beyond ASCII, so each becomes a question mark.
std::string ascii_from_utf16(std::string_view bytes, std::size_t low_byte) {
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const unsigned unit =
        static_cast<unsigned char>(bytes[at + low_byte]) + 256U * static_cast<unsigned char>(bytes[at + 1 - low_byte]);
    if (at > 0 || unit != utf16_mark) text += unit < 128 ? static_cast<char>(unit) : '?';
  }
  return text;
}

}  // namespace

TextReader::Source::Source(InputFile opened) : file{std::move(opened)}, text{file.bytes()} {
  if (const auto low_byte = utf16_low_byte(text)) text = decoded = ascii_from_utf16(text, *low_byte);
  while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
}

TextReader::TextReader(InputFile file, std::optional<char> comment)
    : source_{std::make_shared<Source>(std::move(file))},
      start_{source_->text.data()},
      cursor_{start_},
      end_{start_ + source_->text.size()},
      comment_{comment} {}

std::vector<TextReader> TextReader::split_rest(std::size_t bytes) const {
  std::vector<TextReader> pieces;
  for (TextReader rest = *this; rest.leave_line();) {
    TextReader& piece = pieces.emplace_back(rest);
    piece.start_ = rest.cursor_;
    piece.line_ = 0;
    rest.cursor_ += std::min(bytes, rest.bytes_left());
    // A cut must not fall within a line end of several characters.
    while (rest.cursor_ != end_ && (!is_line_end(*rest.cursor_) || is_line_end(rest.cursor_[-1]))) ++rest.cursor_;
    piece.end_ = rest.cursor_;
  }
  return pieces;
}

bool TextReader::leave_line() {
  while (cursor_ != end_ && !is_line_end(*cursor_)) ++cursor_;
  if (cursor_ == end_) return false;
  const std::string_view rest{cursor_, end_};
  // CR CR LF is what becomes of CR LF when Windows translates it a second time.
  cursor_ += rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1;
  return true;
}

bool TextReader::next_line() {
  do {
    if (line_ > 0 && !leave_line()) return false;
    ++line_;
  } while (!at_line_end() && *cursor_ == comment_);
  return true;
}

std::string_view TextReader::word() {
  if (at_line_end()) return {};
  const char* start = cursor_;
  while (cursor_ != end_ && !is_blank(*cursor_) && !is_line_end(*cursor_)) ++cursor_;
  return {start, cursor_};
}

std::int64_t TextReader::any_integer(std::string_view what, std::int64_t least, std::int64_t most) {
  if (at_line_end()) fail(concat(what, " is missing"));
  std::int64_t value = 0;
  const auto [stop, status] = std::from_chars(cursor_, end_, value);
  if (status == std::errc::invalid_argument || (stop != end_ && !is_blank(*stop) && !is_line_end(*stop)))
    fail(concat(what, " is ", quote(word()), ", which is not a whole number"));
  if (status != std::errc{} || value < least || value > most)
    fail(concat(what, " is ", quote(word()), "; it must be from ", least, " to the limit of ", most));
  cursor_ = stop;
  return value;
}

void TextReader::refuse_word_after(std::string_view what) {
  fail(concat("unexpected ", quote(word()), " after ", what));
}

void TextReader::fail_at(std::size_t line, std::string_view cause) const {
  TextReader before = *this;
  before.cursor_ = source_->text.data();
  before.end_ = start_;
  while (before.leave_line()) ++line;
  throw FormatError{concat(file_name(), ", line ", line, ": ", cause), line};
}

void TextReader::fail_file(std::string_view cause) const { throw FormatError{concat(file_name(), ": ", cause)}; }

}  // namespace seedjudge
