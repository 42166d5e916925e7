// The built-in `gpu` product as a library, which the judge treats as it does any stranger's.
#include "solvers/seedjudge.h"
#include "solvers/spgemm/gpu_solvers.hpp"

int seedjudge_solve(const seedjudge_call* call) {
  static const seedjudge::Settings settings = seedjudge::Settings::parse("result=csr");
  seedjudge::spgemm::solve_call(*call, settings, seedjudge::spgemm::multiply_tuned);
  return 0;
}
