#include "tests/arena/squares.hpp"

#include <atomic>
#include <csignal>
#include <fstream>
#include <thread>

#include "challenges/registry.hpp"
#include "solvers/solver.hpp"

// The environment steers the solver, so that the job stays the same:
//   SQUARES_LOG    a file that gets a line for each solve that ends: its first number, and its cache's users so far
//   SQUARES_KILL   how many solves end before the process is killed
//   SQUARES_PAUSE  milliseconds that each takes
//   SQUARES_ERROR  what is added to every square
namespace seedjudge::test {
namespace {

int steering(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : fallback;
}

Solved<Squares::Solution> multiply(const Squares::Instance& instance, const SolveRequest& request) {
  static std::atomic<int> solves = 0;
  if (solves++ == steering("SQUARES_KILL", -1)) std::raise(SIGKILL);
  std::this_thread::sleep_for(std::chrono::milliseconds{steering("SQUARES_PAUSE", 0)});
  Solved<Squares::Solution> solved;
  for (std::int64_t root = instance.begin; root < instance.end; ++root)
    solved.solution.squares->push_back(root * root + steering("SQUARES_ERROR", 0));
  const int sharers = ++request.cache.get([] { return 0; });
  if (const char* log = std::getenv("SQUARES_LOG"))
    std::ofstream{log, std::ios::app} << concat(instance.begin, ' ', sharers, '\n');
  return solved;
}

const ChallengeRegistration<Squares> challenge;
const SolverRegistration<Squares> first{{.name = "multiply", .preference = 1}, multiply};
const SolverRegistration<Squares> second{{.name = "twin"}, multiply};

}  // namespace
}  // namespace seedjudge::test
