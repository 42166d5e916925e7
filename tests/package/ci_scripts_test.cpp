#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

std::string ci_script(const char* name) {
  return concat('\'', (std::filesystem::current_path() / ".ci" / name).native(), '\'');
}

/// What the check says of a tree with one more line in one file.
Outcome include_check_with(const std::string& file, const std::string& line) {
  const Shell shell;
  shell.run("mkdir -p common challenges/maze solvers/maze verifier/tig arena; touch {solvers,verifier,arena}/a.hpp");
  shell.write("challenges/maze/a.hpp", "static constexpr std::string_view name = \"maze\";\n");
  shell.write(file, line);
  return shell.run(concat("command -v python3 || exit 77; python3 ", ci_script("check_includes.py"), " . >&2"));
}

TEST(IncludeCheck, NamesEachKindOfFault) {
  const Outcome allowed = include_check_with("solvers/maze/b.cu", "#include \"challenges/maze/a.hpp\"");
  if (allowed.status == 77) GTEST_SKIP() << "no python3";
  EXPECT_EQ(allowed.status, 0) << allowed.err;
  EXPECT_EQ(include_check_with("verifier/tig/b.cpp", "#include \"challenges/maze/a.hpp\"").status, 0);
  EXPECT_TRUE(fails(include_check_with("common/b.cpp", "\n#include \"../arena/a.hpp\""), 1,
                    "common/b.cpp:2: common/ may not include arena/a.hpp"));
  EXPECT_TRUE(fails(include_check_with("solvers/b.cpp", "#include \"verifier/a.hpp\""), 1, "may not include"));
  EXPECT_TRUE(fails(include_check_with("verifier/b.cpp", "#include <solvers/a.hpp>"), 1, "may not include"));
  EXPECT_TRUE(fails(include_check_with("arena/b.cpp", "#include \"challenges/maze/a.hpp\""), 1, "may not include"));
  EXPECT_TRUE(fails(include_check_with("challenges/b.cpp", "struct BigMaze;"), 1, "may not name the challenge maze"));
}

/// What the check says of a tree that installs and documents common/a.hpp, once one of its files is replaced.
Outcome header_check_with(const std::string& file, const std::string& text) {
  const Shell shell;
  shell.run("mkdir -p cmake common docs examples; touch common/{a,b}.hpp");
  shell.write("cmake/public-headers.txt", "common/a.hpp\n");
  shell.write("docs/api.md", "`common/a.hpp`\n");
  shell.write(file, text);
  return shell.run(concat("command -v python3 || exit 77; python3 ", ci_script("check_headers.py"), " . >&2"));
}

TEST(HeaderCheck, NamesEachKindOfFault) {
  const auto sound = header_check_with("common/a.hpp", "#include <vector>");
  if (sound.status == 77) GTEST_SKIP() << "no python3";
  EXPECT_EQ(sound.status, 0) << sound.err;
  EXPECT_TRUE(fails(header_check_with("common/a.hpp", "#include \"common/b.hpp\""), 1, "includes common/b.hpp"));
  EXPECT_TRUE(fails(header_check_with("common/a.hpp", "#include <fmt/core.h>"), 1, "includes fmt/core.h"));
  EXPECT_TRUE(fails(header_check_with("examples/c.cpp", "#include \"common/b.hpp\""), 1, "includes common/b.hpp"));
  EXPECT_TRUE(fails(header_check_with("docs/api.md", ""), 1, "api.md lacks common/a.hpp"));
  EXPECT_TRUE(fails(header_check_with("docs/api.md", "`common/a.hpp` `common/b.hpp`"), 1, "txt lacks common/b.hpp"));
  EXPECT_TRUE(fails(header_check_with("cmake/public-headers.txt", "common/gone.hpp"), 1, "does not exist"));
}

Outcome link_check_of(std::string_view page) {
  const Shell shell;
  shell.write("other.md", "# The `--out` option\n## Twice\n## Twice\n```\n# Fenced\n```\n");
  shell.write("page.md", page);
  return shell.run(concat("command -v python3 || exit 77; python3 ", ci_script("check_links.py"), " page.md >&2"));
}

TEST(LinkCheck, NamesMissingFilesAndHeadings) {
  const Outcome sound = link_check_of("[a](other.md#the---out-option) [b](other.md#twice-1) `[c](no)` [d](https://no)");
  if (sound.status == 77) GTEST_SKIP() << "no python3";
  EXPECT_EQ(sound.status, 0) << sound.err;
  EXPECT_TRUE(fails(link_check_of("\n![a](gone.png)"), 1, "page.md:2: there is no file gone.png"));
  EXPECT_TRUE(fails(link_check_of("[a](other.md#fenced)"), 1, "other.md has no heading #fenced"));
  EXPECT_TRUE(fails(link_check_of("[a](#twice)"), 1, "page.md has no heading #twice"));
}

Outcome run_tutorial(std::string_view page) {
  const Shell shell;
  shell.write("page.md", page);
  return shell.run(ci_script("tutorial.sh") + " page.md");
}

TEST(TutorialRunner, RunsOnlyTheShellBlocksAndKeepsTheirState) {
  const Outcome outcome = run_tutorial("false\n```sh\nx=1\n```\n```console\nfalse\n```\n```sh\necho $x\n```\n");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "1\n");
}

TEST(TutorialRunner, FailsAtTheFirstCommandThatDoes) {
  EXPECT_TRUE(fails(run_tutorial("text\n```sh\nfalse | cat\ntrue\n```\n"), 1, "page.md, line 3: failed"));
  EXPECT_TRUE(fails(run_tutorial("text\n"), 1, "has no sh block"));
}

}  // namespace
}  // namespace seedjudge::test
