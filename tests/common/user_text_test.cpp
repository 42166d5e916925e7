#include "common/text/user_text.hpp"

#include <gtest/gtest.h>

#include <cstdint>

#include "common/text.hpp"
#include "common/text/unicode.hpp"

namespace seedjudge {
namespace {

TEST(UserText, IsANumberOnlyIfAllOfItIsOneThatFits) {
  EXPECT_EQ(parse_number<std::uint8_t>("255"), 255);
  for (const char* text : {"", "256", "-1", "+1", "1 ", " 1", "1x"})
    EXPECT_FALSE(parse_number<std::uint8_t>(text)) << text;
}

TEST(UserText, GivesASizeByPowersOf1024) {
  for (const char* text : {"1536", "1536B", "1.5k", "1.5 KB", "1.5KiB"})
    EXPECT_EQ(parse_size(text, 2048), 1536) << text;
  for (const char* text : {"", "k", "0", "-1k", "1ib", "1x", "nan", "3k"}) EXPECT_FALSE(parse_size(text, 2048)) << text;
}

TEST(UserText, IsCutIntoPiecesThatAreNotEmpty) {
  EXPECT_EQ(pieces_of(":a::b c:", ": "), (std::vector<std::string>{"a", "b", "c"}));
}

TEST(UserText, IsShownWithoutNarrowOrWideControlCharacters) {
  EXPECT_EQ(printable("\x1b[J \xc2\x9bJ \x7f\n"), "?[J ??J ??");
  EXPECT_EQ(printable("\t\n", /*kept=*/"\n"), "?\n");
  EXPECT_EQ(printable("Erdős, 5 µs \xc2"), "Erdős, 5 µs \xc2");
}

TEST(PlainText, IsUtf8WithoutControlsBreaksOrChangesOfDirection) {
  EXPECT_TRUE(is_plain_text("Erdős 李 \u05d0 \U0001f600"));
  // The last four are cut short, overlong, a surrogate and past U+10FFFF.
  for (const char* text : {"a\tb", "\x7f", "\xc2\x9b", "\xe2\x80\xa8", "\xe2\x80\xa9", "\xc2", "\xc0\xaf",
                           "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    EXPECT_FALSE(is_plain_text(text)) << quote(text);
  for (const char last : {'\xaa', '\xab', '\xac', '\xad', '\xae'})
    EXPECT_FALSE(is_plain_text(concat("\xe2\x80", last)));
  for (const char last : {'\xa6', '\xa7', '\xa8', '\xa9'}) EXPECT_FALSE(is_plain_text(concat("\xe2\x81", last)));
}

TEST(DisplayWidth, CountsWideCharactersTwiceAndAccentsNotAtAll) {
  EXPECT_EQ(display_width("5 µs"), 4);
  EXPECT_EQ(display_width("李明"), 4);
  EXPECT_EQ(display_width("e\u0301\xff"), 2);
}

}  // namespace
}  // namespace seedjudge
