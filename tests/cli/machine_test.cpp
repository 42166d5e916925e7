#include <fcntl.h>

#include "common/files/descriptor.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

TEST(Machine, IsBlamedForAMissingGpuOnlyWhenTheInputIsGood) {
  const Shell shell;
  const std::string solve = "seedjudge solve hypergraph --device gpu ";
  EXPECT_TRUE(fails(shell.run_json(solve + "--track n_h_edges=128 --seed a"), 3, because(ErrorCode::no_gpu)));
  EXPECT_TRUE(fails(shell.run_json(solve + "--input path.hgr --track parts=2"), 3, because(ErrorCode::no_gpu)));
  EXPECT_TRUE(fails(shell.run_json(solve + "--track n_h_edges=1000001 --seed a"), 2,
                    because(ErrorCode::out_of_range, "1000000")));
  EXPECT_TRUE(
      fails(shell.run_json(solve + "--input path.hgr --track parts=5"), 2, because(ErrorCode::infeasible, "5", "4")));
}

TEST(Machine, IsBlamedForAFullDiskWhichLeavesNoFile) {
  const Shell shell;
  const std::string generate = "seedjudge generate hypergraph --track n_h_edges=1000 --seed a ";
  EXPECT_TRUE(fails(shell.run(generate + "> /dev/full"), 3, "No space left on device"));
  EXPECT_TRUE(
      fails(shell.run_json("ulimit -f 4; " + generate + "-o g.hgr"), 3, because(ErrorCode::disk_full, "g.hgr")));
  EXPECT_EQ(shell.names(), std::set<std::string>{"path.hgr"});
  EXPECT_EQ(shell.run(generate + "--json -o /dev/null > /dev/null").status, 0);
}

TEST(Memory, FollowsWhatAFileHoldsNotWhatItsHeaderPromises) {
  SKIP_UNDER_SANITIZERS(memory_cap);
  const auto read_in_300_mb = [](const char* text) {
    return Shell{}.run_json(
        concat("ulimit -v 300000; printf '", text, "' | seedjudge generate hypergraph --threads 1 --input -"));
  };
  EXPECT_TRUE(fails(read_in_300_mb("200000000 50000000\\n1 2\\n"), 2, because(ErrorCode::truncated, "1", "200000000")));
  for (const char* text : {"0 50000000\\n", "1 50000000 1 2\\n1 2\\n"})
    EXPECT_TRUE(fails(read_in_300_mb(text), 3, because(ErrorCode::out_of_memory, "50000000 nodes"))) << text;
}

TEST(ClosedPipe, IsNoError) {
  // The instance is larger than a pipe's buffer, so the write is sure to fail.
  const Outcome outcome = Shell{}.run(
      "{ seedjudge generate hypergraph --track n_h_edges=10000 --seed a 2> /dev/null; echo exit $? >&2; } | head -c 5");
  EXPECT_EQ(outcome.out, "10000");
  EXPECT_EQ(outcome.err, "exit 0\n");
}

TEST(ProgressBar, AppearsOnATerminalDuringLongWorkAndIsWiped) {
  const Shell shell;
  const Descriptor terminal{posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK)};
  ASSERT_TRUE(terminal && grantpt(terminal.number()) == 0 && unlockpt(terminal.number()) == 0);
  const std::string screen = ptsname(terminal.number());
  const Descriptor keep_open{open(screen.c_str(), O_RDWR | O_NOCTTY)};

  // The input is held back until something has been drawn, so the test depends on no clock.
  const Outcome outcome = shell.run(concat("{ for try in $(seq 600); do test -s seen || { sleep 0.1; cat <&",
                                           terminal.number(), " >> seen; }; done; cat path.hgr; } 2> /dev/null",
                                           " | seedjudge generate hypergraph --input - --json 2> ", screen, "; cat <&",
                                           terminal.number(), " >> seen"));

  EXPECT_EQ(outcome.json().at("instance").at("nodes"), 4);
  EXPECT_TRUE(contains(shell.read("seen"), "\r[........................] 0% reading, "));
  EXPECT_TRUE(shell.read("seen").ends_with("    \r"));
}

TEST(ProgressBar, StaysOutOfFilesAndPipes) {
  EXPECT_EQ(Shell{}.run("{ sleep 1.3; cat path.hgr; } | seedjudge generate hypergraph --input - --json").err, "");
}

}  // namespace
}  // namespace seedjudge::test
