#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/error.hpp"
#include "common/files/input_file.hpp"

namespace seedjudge {

/// Reads a text file line by line and word by word, in one pass. The text may be UTF-8 or UTF-16, with or without a
/// byte order mark; lines end in LF, CR LF or CR; spaces and tabs separate words. Every fault is a FormatError.
class TextReader {
 public:
  /// Lines that start with `comment` are passed over. The reader starts before the first line.
  TextReader(const std::filesystem::path& path, char comment) : TextReader{InputFile{path}, comment} {}
  TextReader(InputFile file, std::optional<char> comment);

  void set_comment(char comment) { comment_ = comment; }
  /// Splits the rest of the file into readers of whole lines, of about `bytes` each, for parallel reading. Their
  /// `line_number` counts from their own start, but their messages give the line in the file.
  [[nodiscard]] std::vector<TextReader> split_rest(std::size_t bytes) const;

  /// Moves to the next line, even a blank one, and says if there is one. What follows the last line end is a line.
  bool next_line();
  /// Moves to the next line that is not blank, and says if there is one.
  bool next_filled_line() {
    // Most lines follow a bare LF and begin with a digit.
    if (line_ > 0 && end_ - cursor_ > 1 && cursor_[0] == '\n' && cursor_[1] >= '0' && cursor_[1] <= '9') {
      ++cursor_;
      ++line_;
      return true;
    }
    while (next_line())
      if (!at_line_end()) return true;
    return false;
  }

  /// Whether this line has no more words.
  bool at_line_end() {
    while (cursor_ != end_ && is_blank(*cursor_)) ++cursor_;
    return cursor_ == end_ || is_line_end(*cursor_);
  }
  /// Takes the next word of this line, which is empty if there is none.
  std::string_view word();
  /// Takes all the words that are left on this line, with the blanks between them.
  std::string_view rest_of_line();
  /// Takes the next word of this line as a whole number in a range. Messages call it `what`.
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most) {
    if (const auto quick = digits(least, most)) return *quick;
    return any_integer(what, least, most);
  }
  /// The fast path of `integer`. It takes the next word only if that is a short run of digits with a value in the
  /// range.
  std::optional<std::int64_t> digits(std::int64_t least, std::int64_t most) {
    constexpr std::ptrdiff_t most_digits = 18;
    const char* first = cursor_;
    while (first != end_ && is_blank(*first)) ++first;
    const char* stop = first;
    std::uint64_t sum = 0;
    for (unsigned digit = 0; stop != end_ && (digit = *stop - '0') < 10; ++stop) sum = 10 * sum + digit;
    const auto value = static_cast<std::int64_t>(sum);
    if (stop == first || stop - first > most_digits || value < least || value > most) return std::nullopt;
    if (stop != end_ && !is_blank(*stop) && !is_line_end(*stop)) return std::nullopt;
    cursor_ = stop;
    return value;
  }
  /// Fails if any word is left on this line. The message says that it follows `what`.
  void expect_line_end(std::string_view what) {
    if (!at_line_end()) refuse_word_after(what);
  }
  /// Fails, naming both versions, unless the format version that the file states is the known one.
  void expect_version(std::int64_t stated, std::int64_t known) const;

  [[nodiscard]] const std::string& file_name() const { return source_->file.name(); }
  [[nodiscard]] std::size_t line_number() const { return line_; }
  /// Use this to cap how much memory to reserve, whatever sizes a header claims.
  [[nodiscard]] std::size_t bytes_left() const { return static_cast<std::size_t>(end_ - cursor_); }

  /// These throw a FormatError that blames this line, another line, or the file as a whole.
  [[noreturn]] void fail(ErrorCode code, std::string_view cause) const { fail_at(code, line_, cause); }
  [[noreturn]] void fail_at(ErrorCode code, std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail_file(ErrorCode code, std::string_view cause) const;
  /// The same, with ErrorCode::bad_format.
  [[noreturn]] void fail(std::string_view cause) const { fail(ErrorCode::bad_format, cause); }
  [[noreturn]] void fail_file(std::string_view cause) const { fail_file(ErrorCode::bad_format, cause); }

 private:
  struct Source {
    explicit Source(InputFile opened);

    InputFile file;
    std::string decoded;  ///< The text as UTF-8, if the file has another encoding.
    std::string_view text;
  };

  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  bool leave_line();
  [[noreturn]] void refuse_as_number(std::string_view found, std::string_view what) const;
  [[noreturn]] void refuse_word_after(std::string_view what);
  std::int64_t any_integer(std::string_view what, std::int64_t least, std::int64_t most);

  std::shared_ptr<const Source> source_;
  const char* start_ = nullptr;
  const char* cursor_ = nullptr;
  const char* end_ = nullptr;
  std::size_t line_ = 0;
  std::optional<char> comment_;
};

}  // namespace seedjudge
