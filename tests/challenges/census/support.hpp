#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "challenges/census/challenge.hpp"
#include "common/text.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"

namespace seedjudge::census {

using test::because;
using test::contains;
using test::error_of;
using test::fact;
using test::matches;
using test::two_threads;

inline const nlohmann::json& known() {
  static const nlohmann::json values = nlohmann::json::parse(std::ifstream{"tests/challenges/census/known.json"});
  return values;
}

inline Instance make(std::string_view track, std::string_view seed = "test") {
  return instance_of(Settings::parse(track).completed(track_keys(), "track key"), Seed::from_text(seed));
}

inline Solution solve(const Instance& instance, std::string_view name = "cpu") {
  return test::run_solver<Census>(instance, name).solution.as<Solution>();
}

inline Verdict judge(const Instance& instance, const Solution& solution, Recount recount = {}, std::uint64_t draw = 0) {
  return Census::verify(instance, solution, Seed::from_text("verifier").with_nonce(draw), two_threads(recount));
}

inline std::string code_of(const Verdict& verdict) { return verdict.valid() ? "valid" : verdict.rejection->code; }
inline std::string hash_of(const Solution& solution) { return Census::hash_solution(solution, two_threads()).hex(); }

}  // namespace seedjudge::census
