#include "common/text_reader.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge {
namespace {

using namespace std::string_literals;

/// Each filled line as "line number:numbers;".
std::string digits_in(std::string_view bytes) {
  const test::Scratch scratch;
  TextReader text{scratch.write("n.txt", bytes), '%'};
  std::string found;
  while (text.next_filled_line()) {
    found += concat(text.line_number(), ':');
    while (!text.at_line_end()) found += concat(text.integer("a digit", 0, 9));
    found += ';';
  }
  return found;
}

std::string utf16(std::string_view ascii, bool little_endian) {
  std::string bytes;
  for (const char letter : ascii) bytes += little_endian ? concat(letter, '\0') : concat('\0', letter);
  return bytes;
}

TEST(TextReader, ReadsEverySpellingOfAFileAlike) {
  const std::string windows = "1 2\r\n%c\r\n\r\n3\r\n";
  for (const std::string& bytes :
       {"1 2\n%c\n\n3\n"s, "1 2\n%c\n\n3"s, windows, "1 2\r%c\r\r3\r"s, "1 2\r\r\n%c\r\r\n\r\r\n3\r\r\n"s,
        " 1\t 2 \n\t% 7\n \n3\n\n\n"s, "\xef\xbb\xbf" + windows, "\xff\xfe" + utf16(windows, true),
        "\xfe\xff" + utf16(windows, false), utf16(windows, true), utf16(windows, false)})
    EXPECT_EQ(digits_in(bytes), "1:12;4:3;") << quote(bytes);
}

TEST(TextReader, FindsNoLineInAnEmptyFile) { EXPECT_EQ(digits_in(""), ""); }

TEST(TextReader, NamesTheFileTheLineAndTheCause) {
  const auto fault = [](std::string_view bytes) { return test::error_of<FormatError>([&] { digits_in(bytes); }); };
  EXPECT_TRUE(test::matches(fault("1\n%\n1.5"), test::because(ErrorCode::bad_number, "n.txt", "line 3", "'1.5'")));
  EXPECT_TRUE(test::matches(fault("-1"), test::because(ErrorCode::out_of_range, "line 1", "'-1'", "0", "9")));
  EXPECT_TRUE(test::matches(fault("18446744073709551617"),
                            test::because(ErrorCode::out_of_range, "'18446744073709551617'", "0")));
  EXPECT_TRUE(test::matches(fault("12\x01\xff"), test::because(ErrorCode::bad_number, "'12\\x01\\xff'")));
}

}  // namespace
}  // namespace seedjudge
