#include "arena/sandbox/sandbox.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

/// Works in a folder of an awkward name, which also holds the temporary files. "$odd" is that name, for files too.
const std::string in_odd_folder = R"sh(set -euo pipefail
odd=$'it\'s "my" $HOME `x` \\ é'
mkdir "$odd"; cp path.hgr "$odd/$odd.hgr"; cd "$odd"; export TMPDIR=$PWD
)sh";

TEST(OddPaths, ServeForEveryOutput) {
  const Outcome outcome = Shell{}.run(in_odd_folder + R"sh(
instance=(hypergraph --input "$odd.hgr" --track parts=2)
{
  seedjudge solve "${instance[@]}" -o "$odd.part.gz"
  seedjudge verify "${instance[@]}" --solution "$odd.part.gz"
  seedjudge bench "${instance[@]}" --repeats 1 --csv "$odd.csv"
  seedjudge run "${instance[@]}" --nonces 0..1 --out "$odd run"
  seedjudge merge "$odd run" --out "$odd.tar"
  seedjudge audit "$odd.tar"
  seedjudge compare "$odd run" "$odd.tar" --html "$odd.html"
} >&2
for name in "$odd"*; do echo "${name#"$odd"}"; done | LC_ALL=C sort)sh");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, " run\n.csv\n.hgr\n.html\n.part.gz\n.tar\n");
}

TEST(OddPaths, ServeForAnExternalSolverWhoseInstanceAndAnswerArePiped) {
  for (const std::string isolation : {"--no-sandbox", ""}) {
    if (const auto why = why_no_sandbox(); why && isolation.empty()) GTEST_SKIP() << "no sandbox: " << *why;
    const Shell shell;
    // It answers in UTF-16 with CR LF, as a Windows tool would.
    shell.write("solver", R"(head -n 1 "$1" | grep -qx '3 4' && printf '%s\0\r\0\n\0' 0 0 1 1 > "$2")");
    const Outcome outcome = shell.run(concat(in_odd_folder, R"sh(cp ../solver "my 'own' solver.sh"
cat "$odd.hgr" | seedjudge solve hypergraph --input - --track parts=2 -o - \
  --exec "sh \"./my 'own' solver.sh\" {instance} {solution}" )sh",
                                             isolation));
    EXPECT_EQ(outcome.status, 0) << isolation << outcome.err;
    EXPECT_EQ(outcome.out, "0\n0\n1\n1\n") << isolation;
  }
}

TEST(ClosedPipe, ChangesNoCommandsExitStatus) {
  const std::string instance = " hypergraph --input path.hgr --track parts=2 ";
  const std::vector<std::pair<std::string, int>> commands{
      {"list", 0},
      {"--help", 0},
      {"manual", 0},
      {"solve" + instance + "-o -", 0},
      {"solve" + instance + R"(--no-sandbox --exec 'yes | head -n 1; printf "%s\n" 0 0 1 1 > {solution}' -o -)", 0},
      {"verify" + instance + "--solution path.hgr --json", 1},
      {"bench" + instance + "--repeats 1 --csv -", 0},
      {"run" + instance + "--nonces 0..1 --out run", 0},
      {"audit run", 0},
      {"compare run run", 0},
      {"solve nothing", 2}};
  const Shell shell;
  for (const auto& [command, status] : commands)
    // The reader has left before the program starts.
    EXPECT_EQ(shell.run(concat("exec 3> >(true); wait $!; seedjudge ", command, " >&3 2>&3")).status, status)
        << command;
}

}  // namespace
}  // namespace seedjudge::test
