#include "common/text/user_text.hpp"

#include <gtest/gtest.h>

#include <cstdint>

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

}  // namespace
}  // namespace seedjudge
