#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "common/input_file.hpp"

namespace seedjudge {

/// Reads a text file line by line and word by word, in one pass. The text may be UTF-8 or UTF-16, with or without a
/// byte order mark; lines end in LF, CR LF or CR; spaces and tabs separate words. Every fault is a FormatError.
class TextReader {
 public:
  /// Lines that start with `comment` are passed over. The reader starts before the first line.
  TextReader(const std::filesystem::path& path, char comment);
  TextReader(const TextReader&) = delete;
  TextReader& operator=(const TextReader&) = delete;

  /// Moves to the next line, even a blank one, and says if there is one. What follows the last line end is a line.
  bool next_line();
  /// Moves to the next line that is not blank, and says if there is one.
  bool next_filled_line();

  /// Whether this line has no more words.
  bool at_line_end() {
    while (cursor_ != end_ && is_blank(*cursor_)) ++cursor_;
    return cursor_ == end_ || is_line_end(*cursor_);
  }
  /// Takes the next word of this line, which is empty if there is none.
  std::string_view word();
  /// Takes the next word of this line as a whole number in a range. Messages call it `what`.
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most);
  /// Fails if this line has more words than `what` calls for.
  void expect_line_end(std::string_view what);

  [[nodiscard]] std::size_t line_number() const { return line_; }
  /// Bounds what is worth reserving, whatever a header promises.
  [[nodiscard]] std::size_t bytes_left() const { return static_cast<std::size_t>(end_ - cursor_); }

  /// These throw a FormatError that blames this line, another line, or the file as a whole.
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_, cause); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view cause) const;
  [[noreturn]] void fail_file(std::string_view cause) const;

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  bool leave_line();

  InputFile file_;
  std::string decoded_;  ///< The text, if the file's own bytes will not do.
  const char* cursor_ = nullptr;
  const char* end_ = nullptr;
  std::size_t line_ = 0;
  char comment_;
};

}  // namespace seedjudge
