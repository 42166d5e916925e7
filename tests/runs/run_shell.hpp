#pragma once

#include <algorithm>

#include "tests/support/shell.hpp"

namespace seedjudge::test {

/// 12 quick nonces that are ranked by quality, 40 of the toy challenge, and its long job of 16 shards.
inline const std::string partitions =
    "seedjudge run hypergraph --track n_h_edges=128 --seed s --solver greedy --nonces 3..14 ";
inline const std::string batch = "seedjudge run squares --track n=100 --nonces 0..39 ";
inline const std::string long_job = "seedjudge solve squares --track n=160 ";

class RunShell : public Shell {
 public:
  /// What a killed process leaves in its temporary folder then goes with the scratch folder.
  test::Outcome run(std::string_view commands) const { return Shell::run(concat("export TMPDIR=$PWD; ", commands)); }
  /// Of a command that must succeed.
  nlohmann::json json_of(const std::string& command) const {
    const test::Outcome outcome = run(command + " --json");
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.out << outcome.err;
    return outcome.json();
  }
  std::string root_of(const std::string& command) const { return json_of(command).at("root"); }
  std::ptrdiff_t lines_in(const std::string& name) const { return std::ranges::count(read(name), '\n'); }
};

inline testing::AssertionResult reports(const test::Outcome& outcome, int status, std::string_view part) {
  if (outcome.status == status) return contains(outcome.out, part);
  return testing::AssertionFailure() << "exit " << outcome.status << ": " << outcome.out << outcome.err;
}

}  // namespace seedjudge::test
