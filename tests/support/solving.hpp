#pragma once

#include <stdexcept>

#include "common/text.hpp"
#include "solvers/solver.hpp"

// For tests that call a challenge's solvers and verifier without the program.
namespace seedjudge::test {

inline Context two_threads(Recount recount = {}) {
  static ThreadPool threads{2};
  return {.threads = threads, .recount = recount};
}

template <Challenge C>
Solved<AnySolution> run_solver(const typename C::Instance& instance, std::string_view name,
                               std::string_view settings = "", const Context& context = two_threads()) {
  const Solver& solver = find_solver(C::name, name);
  return solver.solve(AnyInstance::holding(instance),
                      {context, Settings::parse(settings).completed(solver.info.settings, "setting")});
}

template <class Value = std::int64_t>
Value fact(const Facts& facts, std::string_view name) {
  for (const Fact& one : facts)
    if (one.name == name) return std::get<Value>(one.value);
  throw std::out_of_range{concat("no fact is named ", name)};
}

}  // namespace seedjudge::test
