#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "challenges/census/challenge.hpp"
#include "common/text.hpp"
#include "solvers/solver.hpp"
#include "tests/scratch.hpp"

namespace seedjudge::census {

using test::contains;
using test::message_of;

inline const nlohmann::json& known() {
  static const nlohmann::json values = nlohmann::json::parse(std::ifstream{"tests/census/known.json"});
  return values;
}

inline Context two_threads(std::optional<std::uint64_t> recount = {}) {
  static ThreadPool threads{2};
  return {.threads = threads, .recount = recount};
}

inline Instance make(std::string_view track, std::string_view seed = "test") {
  return instance_of(Settings::parse(track).completed(track_keys(), "track key"), Seed::from_text(seed));
}

inline Solved<AnySolution> run_solver(const Instance& instance, std::string_view name, std::string_view settings = "",
                                      const Context& context = two_threads()) {
  const Solver& solver = find_solver("census", name);
  return solver.solve(AnyInstance::holding(instance),
                      {context, Settings::parse(settings).completed(solver.info.settings, "setting")});
}

inline Solution solve(const Instance& instance, std::string_view name = "cpu") {
  return run_solver(instance, name).solution.as<Solution>();
}

inline Verdict judge(const Instance& instance, const Solution& solution, std::optional<std::uint64_t> recount = {},
                     std::uint64_t draw = 0) {
  return Census::verify(instance, solution, Seed::from_text("verifier").with_nonce(draw), two_threads(recount));
}

inline std::string code_of(const Verdict& verdict) { return verdict.valid() ? "valid" : verdict.rejection->code; }
inline std::string hash_of(const Solution& solution) { return Census::hash_solution(solution, two_threads()).hex(); }

template <class Value = std::int64_t>
Value fact(const Facts& facts, std::string_view name) {
  for (const Fact& one : facts)
    if (one.name == name) return std::get<Value>(one.value);
  throw std::out_of_range{concat("no fact is named ", name)};
}

}  // namespace seedjudge::census
