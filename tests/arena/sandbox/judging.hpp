#pragma once

#include "arena/sandbox/sandbox.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {

using Json = nlohmann::json;

/// Shell commands that save a solution of path.hgr in two parts: the best, which cuts one edge; one that cuts three.
inline const std::string save_best = R"(printf '0\n0\n1\n1\n' > {solution})";
inline const std::string save_worst = R"(printf '0\n1\n0\n1\n' > {solution})";

/// Runs the real program on small solvers, in a folder of its own.
class Judging : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto why = why_no_sandbox()) GTEST_SKIP() << "no sandbox: " << *why;
  }

  /// The command line that judges `solver` on the path of four nodes, or on another instance.
  std::string command_for(const std::string& solver, const std::string& options = "",
                          const std::string& instance = "hypergraph --input path.hgr --track parts=2") const {
    commands.write("solver", solver);
    return concat("seedjudge solve ", instance, " --json --exec \"$(cat '", (commands / "solver").native(), "')\" ",
                  options);
  }
  Json judge(const std::string& solver, const std::string& options = "") const {
    return shell.run(command_for(solver, options)).json();
  }
  Json judge_on(const std::string& instance, const std::string& solver, const std::string& options = "") const {
    return shell.run(command_for(solver, options, instance)).json();
  }
  std::string outcome_of(const std::string& solver, const std::string& options = "") const {
    return judge(solver, options).at("outcome");
  }
  /// What a command prints when it is run as a solver.
  std::string sight_of(const std::string& command, const std::string& options = "") const {
    return judge(concat("{ ", command, "; } >&2 2>/dev/null"), options).at("stderr_tail");
  }
  std::string path_of(const std::string& name) const { return shell / name; }

  Shell shell;
  Scratch commands;
};

}  // namespace seedjudge::test

#define SKIP_WITHOUT_PYTHON() \
  if (shell.run("python3 -c pass").status != 0) GTEST_SKIP() << "no python3"
