// Computes a seeded block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters.
//
// $ build/solver solve kronecker --track n=20,m=64 --seed demo --solver mine
#include "challenges/kronecker/challenge.hpp"
#include "challenges/kronecker/characters.hpp"
#include "solvers/solver.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::kronecker;

Solved<Solution> solve(const Instance& instance, const SolveRequest& request) {
  const auto* block = std::get_if<BlockJob>(&instance);
  if (block == nullptr) throw SolverError{"this solver takes only seeded blocks, such as --track n=20,m=64"};

  // All sums are taken modulo 2^128, from which `over_order` recovers the exact coefficient.
  const Characters characters{block->n(), request.context.threads};
  std::vector<std::vector<Wrapped>> rows[3];
  for (int list = 0; list < 3; ++list)
    for (const Partition partition : block->lists[list]) rows[list].push_back(characters.row(partition));

  const ClassAverage average{block->n()};
  const std::size_t side = block->side();
  const Array<Wide> values = allocate_coefficients(block->size());
  request.context.threads.run(side * side, [&](std::size_t pair) {
    std::vector<Wrapped> weights = rows[0][pair / side];
    for (std::size_t c = 0; c < weights.size(); ++c) weights[c] *= rows[1][pair % side][c] * average.class_size(c);
    for (std::size_t k = 0; k < side; ++k) {
      Wrapped sum = 0;
      for (std::size_t c = 0; c < weights.size(); ++c) sum += weights[c] * rows[2][k][c];
      values[pair * side + k] = average.over_order(sum);
    }
  });
  return {Coefficients{instance, values}};
}

const SolverRegistration<Kronecker> registration{{.name = "mine", .summary = "Sums over the classes"}, solve};

}  // namespace
