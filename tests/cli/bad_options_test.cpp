#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

// GCC 12 destroys the members of `Outer{{.a = f()}, g()}` twice if g throws, unless the inner type is named. Options
// are read in just such expressions, and no sanitizer of Clang's can see it.
TEST(BadOptionValue, NeverCrashesACommand) {
  const std::string instance = " hypergraph --input path.hgr --track parts=2";
  const Shell shell;
  shell.run(concat("seedjudge run", instance, " --nonces 0..0 --out done"));
  for (const std::string& command : std::vector<std::string>{
           "generate" + instance, "solve" + instance, "verify --solution path.hgr" + instance, "bench" + instance,
           "run" + instance, "merge done", "audit done", "compare done done", "tig run {} 00 --out outputs"}) {
    // The value is no number, no name and no path.
    const Outcome outcome = shell.run(concat("set -- ", command, R"sh(
for option in $(seedjudge "$1" --help | sed -En 's/^ +(-., )?(--[a-z-]+) [A-Za-z].*/\2/p'); do
  seedjudge "$@" "$option" /dev/null/x >&2
  echo "$option $?"
done | awk '$2 > 2 { print } END { if (NR < 2) print "no options were found" }')sh"));
    EXPECT_EQ(outcome.out, "") << command;
  }
}

}  // namespace
}  // namespace seedjudge::test
