#include "common/quality.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

TEST(Quality, KeepsEveryBitOfAnIntegerAndOfAFraction) {
  EXPECT_EQ(Quality{INT64_MAX}.text(), "9223372036854775807");
  EXPECT_LT(Quality{INT64_MAX - 1}, Quality{INT64_MAX});
  EXPECT_EQ(Quality{0.1 + 0.2}.text(), "0.30000000000000004");
  EXPECT_LT(Quality{-1}, Quality{-0.5});
  EXPECT_LT(Quality{-0.5}, Quality{0});
}

TEST(Quality, HasOneFormForEachNumber) {
  EXPECT_EQ(Quality{12.0}, Quality{12});
  EXPECT_EQ(Quality{-0.0}.text(), "0");
}

TEST(Quality, BlamesTheChallengeForWhatIsNoNumber) {
  for (const double number : {std::nan(""), HUGE_VAL, -HUGE_VAL, 0x1p63}) EXPECT_THROW(Quality{number}, InputError);
}

TEST(Quality, ServesAsAnIntegerButIsNeverRounded) {
  const Quality whole = 17;
  std::ostringstream stream;
  stream << whole;
  EXPECT_EQ(stream.str(), "17");
  EXPECT_EQ(whole + 1, 18);
  EXPECT_TRUE(whole == 17 && 16 < whole && whole < 17.5);
  EXPECT_EQ(concat(whole, ' ', Quality{12.5}), "17 12.5");
  EXPECT_THROW(static_cast<void>(std::int64_t{Quality{12.5}}), std::logic_error);
}

}  // namespace
}  // namespace seedjudge
