#include "common/text/numbers.hpp"

#include <gtest/gtest.h>

namespace seedjudge {
namespace {

std::string respelled(std::string_view text) {
  const auto number = Decimal::parse(text);
  return number ? number->text() : "refused";
}

TEST(Decimal, HasOneSpellingForEachValue) {
  for (const char* text : {"0.03", ".030", "00.03", "3e-2", "0.3E-01", "0.0003e+2"}) EXPECT_EQ(respelled(text), "0.03");
  EXPECT_EQ(respelled("3."), "3");
  EXPECT_EQ(respelled("0.0"), "0");
  EXPECT_EQ(respelled("1.2e3"), "1200");
  EXPECT_EQ(respelled("0.030000000000000002"), "0.030000000000000002");
}

TEST(Decimal, HoldsFloatsAsPythonPrintsThem) {
  EXPECT_EQ(respelled("0.0012345678901234567"), "0.0012345678901234567");
  EXPECT_EQ(respelled("5.551115123125783e-17"), "0.00000000000000005551115123125783");
  EXPECT_EQ(Decimal::parse("5e-324"), (Decimal{5, 324}));
  EXPECT_TRUE((Decimal{12345678901234567, 19}.times(1'000'000) == 1234));
}

TEST(Decimal, RefusesWhatItCannotHoldExactly) {
  for (const char* text : {"", ".", "-1", "1.2.3", "3%", "0,03", "nan", "inf", "1e", "1e18", "1e-401", "1e99999"})
    EXPECT_EQ(respelled(text), "refused") << text;
}

}  // namespace
}  // namespace seedjudge
