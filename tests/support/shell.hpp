#pragma once

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;

  /// Throws unless standard output is exactly one JSON value.
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs Bash commands in a scratch folder, with the real program on the path and any GPU hidden. The folder starts
/// with path.hgr, a path of four nodes.
class Shell : public Scratch {
 public:
  Shell() { write("path.hgr", "3 4\n1 2\n2 3\n3 4\n"); }

  Outcome run(std::string_view commands) const {
    const Scratch streams;
    streams.write("script", concat("export CUDA_VISIBLE_DEVICES= PATH=\"$(dirname '" SEEDJUDGE_PROGRAM "'):$PATH\"\n",
                                   "cd '", (*this / ".").native(), "'\n", commands));
    const int status =
        std::system(concat("cd '", (streams / ".").native(), "' && bash script < /dev/null > out 2> err").c_str());
    return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
  }
};

inline testing::AssertionResult fails(const Outcome& outcome, int status, std::string_view cause) {
  if (outcome.status != status) return testing::AssertionFailure() << "exit " << outcome.status << ": " << outcome.err;
  return contains(outcome.err, cause);
}

}  // namespace seedjudge::test
