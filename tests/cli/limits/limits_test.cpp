#include "tests/support/sanitizers.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

// benchmarks/scaling/refusals.py times the same cases.
TEST(Limits, AreEachEnforcedUnderAGigabyteOfMemory) {
  SKIP_UNDER_SANITIZERS(memory_cap);
  const auto cases = nlohmann::json::parse(std::ifstream{"tests/cli/limits/cases.json"});
  ASSERT_FALSE(cases.empty());
  for (const auto& one : cases) {
    // A case without a code ends in a rejection or a failed audit, which is a report and not an error.
    const bool is_error = one.contains("code");
    const Outcome outcome = Shell{}.run(concat(one.value("prepare", ""), "\nulimit -v 1000000\nseedjudge ",
                                               one.value("command", ""), " --threads 2 ", is_error ? "--json" : ">&2"));
    const int status = one.value("status", 2);
    EXPECT_TRUE(is_error ? fails(outcome, status, cause_in(one))
                         : fails(outcome, status, one.at("says").get<std::string>()))
        << one.at("limit");
  }
}

}  // namespace
}  // namespace seedjudge::test
