#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

std::string completed(std::string_view line) {
  return Shell{}.run(concat("seedjudge completion --line='seedjudge ", line, "' | paste -sd ' ' | tr -d '\\n'")).out;
}

TEST(Completion, OffersCommandsOptionsAndChallenges) {
  EXPECT_EQ(completed("--json gen"), "generate");
  EXPECT_EQ(completed("verify hypergraph --sol"), "--solution");
  EXPECT_EQ(completed("solve --threads 2 hy"), "hypergraph");
  EXPECT_EQ(completed("solve hypergraph "), "");
}

TEST(Completion, OffersTheValuesOfAnOption) {
  EXPECT_EQ(completed("list --device "), "auto cpu gpu");
  EXPECT_EQ(completed("solve hypergraph --solver gr"), "greedy");
  EXPECT_EQ(completed("solve hypergraph --track n_h_edges=1"), "n_h_edges=10000 n_h_edges=100000");
  EXPECT_EQ(completed("solve hypergraph --set effort="), "effort=best effort=default effort=fast");
  EXPECT_EQ(completed("solve -o "), "");
}

TEST(Completion, OffersAChallengeOnlyAfterItsKeyword) {
  EXPECT_EQ(completed("new "), "challenge solver");
  EXPECT_EQ(completed("new solver hy"), "hypergraph");
  EXPECT_EQ(completed("new challenge hy"), "");
}

TEST(Completion, GivesBashOnlyWhatFollowsAnEqualsSign) {
  const Outcome outcome = Shell{}.run(R"sh(source <(seedjudge completion bash)
    COMP_LINE='seedjudge solve hypergraph --set effort=f --json' COMP_POINT=41
    _seedjudge seedjudge f =
    echo "${COMPREPLY[@]}")sh");
  EXPECT_EQ(outcome.out, "fast\n");
}

TEST(Manual, HasEveryOptionOfEveryCommand) {
  const Outcome outcome = Shell{}.run(R"sh(seedjudge manual | sed 's/\\-/-/g' > page
    for command in $(seedjudge completion --line='seedjudge '); do
      grep -x ".SS $command" page || echo "lacks $command" >&2
      for option in $(seedjudge completion --line="seedjudge $command -"); do
        grep -q -e "$option" page || echo "lacks $option" >&2
      done
    done)sh");
  EXPECT_TRUE(contains(outcome.out, ".SS solve\n"));
  EXPECT_EQ(outcome.err, "");
}

}  // namespace
}  // namespace seedjudge::test
