#include "common/text_reader.hpp"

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

TextReader::TextReader(const std::filesystem::path& path, char comment) : file_{path}, comment_{comment} {
  std::string_view text = file_.bytes();
  if (const auto low_byte = utf16_low_byte(text)) text = decoded_ = ascii_from_utf16(text, *low_byte);
  while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  cursor_ = text.data();
  end_ = text.data() + text.size();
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

bool TextReader::next_filled_line() {
  while (next_line())
    if (!at_line_end()) return true;
  return false;
}

std::string_view TextReader::word() {
  if (at_line_end()) return {};
  const char* start = cursor_;
  while (cursor_ != end_ && !is_blank(*cursor_) && !is_line_end(*cursor_)) ++cursor_;
  return {start, cursor_};
}

std::int64_t TextReader::integer(std::string_view what, std::int64_t least, std::int64_t most) {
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

void TextReader::expect_line_end(std::string_view what) {
  if (!at_line_end()) fail(concat("unexpected ", quote(word()), " after ", what));
}

void TextReader::fail_at(std::size_t line, std::string_view cause) const {
  throw FormatError{concat(file_.name(), ", line ", line, ": ", cause), line};
}

void TextReader::fail_file(std::string_view cause) const { throw FormatError{concat(file_.name(), ": ", cause)}; }

}  // namespace seedjudge
