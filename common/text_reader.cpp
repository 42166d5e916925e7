#include "common/text_reader.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "common/error.hpp"
#include "common/files/encoding.hpp"
#include "common/files/foreign_formats.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

}  // namespace

TextReader::Source::Source(InputFile opened) : file{std::move(opened)} {
  try {
    text = text_in(file.bytes(), decoded, file.name());
  } catch (const FormatError&) {
    blame_foreign_format(file.bytes(), file.name());
    throw;
  }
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

std::string_view TextReader::rest_of_line() {
  const std::string_view first = word();
  std::string_view last = first;
  while (!at_line_end()) last = word();
  return {first.data(), last.data() + last.size()};
}

std::int64_t TextReader::any_integer(std::string_view what, std::int64_t least, std::int64_t most) {
  if (at_line_end()) fail(ErrorCode::missing_value, formatted("{} is missing", what));
  const std::string_view found = word();
  const auto value = parse_whole(found);
  if (value && *value >= least && *value <= most) return static_cast<std::int64_t>(*value);
  if (!value && found.find_first_not_of("0123456789") != found.npos) refuse_as_number(found, what);
  fail(ErrorCode::out_of_range,
       formatted("{} is {}; it must be from {} to the limit of {}", what, quote(found), least, most));
}

void TextReader::refuse_as_number(std::string_view found, std::string_view what) const {
  std::string hint;
  if (found.find_first_of(",;") != std::string_view::npos || found.find(no_break_space) != std::string_view::npos)
    hint = "; only spaces and tabs separate numbers";
  else if (comment_ && found.data() == source_->text.data() && std::isalpha(static_cast<unsigned char>(found[0])) != 0)
    hint = formatted("; a title must start with {}", *comment_);
  fail(ErrorCode::bad_number, formatted("{} is {}, which is not a whole number{}", what, quote(found), hint));
}

void TextReader::refuse_word_after(std::string_view what) {
  fail(ErrorCode::trailing_data, formatted("unexpected {} after {}", quote(word()), what));
}

void TextReader::expect_version(std::int64_t stated, std::int64_t known) const {
  if (stated != known)
    fail(ErrorCode::unsupported_version,
         formatted("the format's version is {}; this program reads version {}", stated, known));
}

void TextReader::fail_at(ErrorCode code, std::size_t line, std::string_view cause) const {
  blame_foreign_format(source_->file.bytes(), file_name());
  TextReader before = *this;
  before.cursor_ = source_->text.data();
  before.end_ = start_;
  while (before.leave_line()) ++line;
  throw format_error(code, file_name(), cause, line);
}

void TextReader::fail_file(ErrorCode code, std::string_view cause) const {
  blame_foreign_format(source_->file.bytes(), file_name());
  throw format_error(code, file_name(), cause);
}

}  // namespace seedjudge
