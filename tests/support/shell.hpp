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
  /// The same with --json for each call of the program, so that an error shows its code.
  Outcome run_json(std::string_view commands) const {
    return run(concat(R"(seedjudge() { command seedjudge --json "$@"; }; )", commands));
  }
};

/// The error that an entry of a cases.json expects.
inline Cause cause_in(const nlohmann::json& entry) {
  return {code_named(entry.at("code").get<std::string>()).value(), entry.at("names").get<std::vector<std::string>>()};
}

/// For an error. The last line of standard output must be its JSON, and standard error must have the message.
inline testing::AssertionResult fails(const Outcome& outcome, int status, const Cause& cause) {
  const std::string_view out = trim(outcome.out);
  const auto json = nlohmann::json::parse(out.substr(out.rfind('\n') + 1), nullptr, /*allow_exceptions=*/false);
  if (outcome.status != status || !json.contains("error"))
    return testing::AssertionFailure() << "exit " << outcome.status << ": " << outcome.out << outcome.err;
  if (auto shown = contains(outcome.err, json.at("error").get<std::string>()); !shown) return shown;
  return matches({json.at("code"), json.at("error")}, cause);
}

/// For what is no error and so has no error code, such as a rejection, a warning or a script's complaint.
inline testing::AssertionResult fails(const Outcome& outcome, int status, std::string_view cause) {
  if (outcome.status != status) return testing::AssertionFailure() << "exit " << outcome.status << ": " << outcome.err;
  return contains(outcome.err, cause);
}

}  // namespace seedjudge::test
