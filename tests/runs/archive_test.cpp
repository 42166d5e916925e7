#include <cstring>

#include "runs/store/tar.hpp"
#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

TEST(Archive, OpensHoweverLongTheFoldersName) {
  const RunShell shell;
  const std::string root = shell.root_of(batch + "--out r");
  // A header has room for 100 letters, which the journals' names pass first.
  for (const std::size_t letters : {45, 60, 200}) {
    const std::string folder(letters, 'x');
    for (const char* format : {"gnu", "pax"}) {
      shell.run(concat("cp -rT r ", folder, "; tar --format=", format, " -cf r.tar ", folder));
      EXPECT_EQ(shell.root_of("seedjudge audit r.tar"), root) << letters << ' ' << format;
    }
  }
}

TEST(Archive, HasItsPaxRecordsReadAndChecked) {
  const RunShell shell;
  shell.run("echo 12345 > a; tar --format=pax --pax-option=size:=3,path:=b -cf a.tar a");
  const auto members = runs::files_in_tar(shell / "a.tar");
  ASSERT_EQ(members.size(), 1U);
  EXPECT_EQ(members[0].name, "b");
  EXPECT_EQ(members[0].extent.read(), "123");

  for (const char* length : {"0 ", "1 ", "999", "x"}) {
    shell.write("bad.tar", shell.read("a.tar").replace(512, std::strlen(length), length));
    EXPECT_TRUE(reports(shell.run("seedjudge audit bad.tar 2>&1"), 1, "the header at byte 0 is damaged")) << length;
  }
}

TEST(Archive, OfSeveralRunsIsNotTakenForOneOfThem) {
  const RunShell shell;
  const std::string root = shell.root_of(batch + "--out r");
  shell.run(partitions +
            "--out other; tar cf both.tar r other; mv other r; tar cf nested.tar r/other r/j* r/receipt.json");

  EXPECT_TRUE(fails(shell.run_json("seedjudge audit both.tar"), 2, because(ErrorCode::not_a_run, "'other'", "'r'")));
  EXPECT_EQ(shell.root_of("seedjudge audit nested.tar"), root);
}

}  // namespace
}  // namespace seedjudge::test
