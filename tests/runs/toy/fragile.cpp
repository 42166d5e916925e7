#include <cstdlib>

#include "challenges/transpose/challenge.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::test {
namespace {

/// It crashes on the instances whose solver seed is odd, and solves the others.
const SolverRegistration<transpose::Transposition> fragile{
    {.name = "fragile", .preference = -1}, [](const transpose::Instance& instance, const SolveRequest& request) {
      if (request.seed.word(0) % 2 == 1) std::abort();
      const auto solved = find_solver("transpose", "reference").solve(AnyInstance::holding(instance), request);
      return Solved<sparse::Matrix>{solved.solution.as<sparse::Matrix>()};
    }};

}  // namespace
}  // namespace seedjudge::test
