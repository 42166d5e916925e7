#include "common/settings.hpp"
#include "common/text.hpp"
#include "common/text/numbers.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge {
namespace {

std::string hint_for(std::string_view typed) {
  const std::vector<std::string> known{"cpu",   "f32",    "ubfactor",  "max_part_weight", "--nonces",     "--seed",
                                       "n",     "hmetis", "symmetric", "epsilon",         "--time-limit", "parts",
                                       "paths", "km1"};
  const std::string message = unknown_name("name", typed, known);
  const std::size_t start = message.find("mean '");
  return start == message.npos ? "" : message.substr(start + 6, message.find("'?") - start - 6);
}

TEST(UnknownName, IsOfferedTheNameOfWhichItIsASlip) {
  for (const char* typed : {"epsilom", "epislon", "epsion", "epsillon", "EPS"}) EXPECT_EQ(hint_for(typed), "epsilon");
  EXPECT_EQ(hint_for("--time_limit"), "--time-limit");
}

TEST(UnknownName, IsNeverOfferedAWordOfAnotherMeaning) {
  for (const char* typed : {"gpu", "tpu", "f16", "f128", "km2", "ufactor", "min_part_weight", "--nonce", "--seeds", "k",
                            "metis", "asymmetric", "unsymmetric", "weight", "pats"})
    EXPECT_EQ(hint_for(typed), "") << typed;
}

TEST(WholeNumber, MayBeSpeltAsAFloat) {
  for (const char* text : {"120", "+120", "120.", "120.0", "1.2e2", "1.200000000000000000e+02", "1200E-1", ".12e3"})
    EXPECT_TRUE(parse_whole(text) == 120) << text;
  EXPECT_TRUE(parse_whole("-1e+30") == -static_cast<__int128>(1'000'000'000'000'000) * 1'000'000'000'000'000);
  for (const char* text : {"", ".", "-", "e5", "1e", "1.5", "1e-1", "120.000", "1.0.0", "1,0", "--1", "1e39", "nan"})
    EXPECT_FALSE(parse_whole(text)) << text;
  EXPECT_EQ(Settings::parse("n=1e+06").integer("n", 0, 1'000'000), 1'000'000);
}

}  // namespace
}  // namespace seedjudge
