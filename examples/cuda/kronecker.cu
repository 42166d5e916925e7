// Computes a seeded block by the definition: g(a, b, c) is the mean over S_n of the product of the three characters.
// A thread takes each coefficient, with sums modulo 2^128, from which `over_order` recovers the exact value.
//
// $ build/solver solve kronecker --track n=20,m=64 --seed demo --solver mine
#include "challenges/kronecker/challenge.hpp"
#include "challenges/kronecker/characters.hpp"
#include "common/launch.cuh"
#include "solvers/solver.hpp"

namespace mine {

using namespace seedjudge;
using namespace seedjudge::kronecker;

/// For each class, its size and then the characters of the three lists, so that neighbouring threads read neighbours.
std::vector<Wrapped> columns_of(const BlockJob& block, const ClassAverage& average, ThreadPool& threads) {
  const Characters characters{block.n(), threads};
  const std::size_t classes = Partitions::of(block.n()).size(), width = 1 + 3 * block.side();
  std::vector<Wrapped> columns(classes * width);
  for (std::size_t c = 0; c < classes; ++c) columns[c * width] = average.class_size(c);
  threads.run(width - 1, [&](std::size_t i) {
    const std::vector<Wrapped> row = characters.row(block.lists[i / block.side()][i % block.side()]);
    for (std::size_t c = 0; c < classes; ++c) columns[c * width + 1 + i] = row[c];
  });
  return columns;
}

std::vector<Wrapped> sum_products(const gpu::Buffer<Wrapped>& columns, std::size_t side) {
  const gpu::Buffer<Wrapped> sums(side * side * side);
  Wrapped *first = columns.data(), *end = first + columns.size(), *sum_of = sums.data();
  gpu::for_each(sums.size(), [=] __device__(std::size_t index) {
    const std::size_t a = 1 + index / side / side, b = 1 + side + index / side % side, c = 1 + 2 * side + index % side;
    Wrapped sum = 0;
    for (const Wrapped* column = first; column != end; column += 1 + 3 * side)
      sum += column[0] * column[a] * column[b] * column[c];
    sum_of[index] = sum;
  });
  return sums.download();
}

Solved<Solution> solve(const Instance& instance, const SolveRequest& request) {
  if (!std::holds_alternative<BlockJob>(instance)) throw SolverError{"this solver takes only seeded blocks"};
  const BlockJob& block = std::get<BlockJob>(instance);
  const ClassAverage average{block.n()};
  const auto sums = sum_products(gpu::Buffer{columns_of(block, average, request.context.threads)}, block.side());
  const Array<Wide> values = allocate_coefficients(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) values[i] = average.over_order(sums[i]);
  return {Coefficients{instance, values}};
}

const SolverRegistration<Kronecker> registration{
    {.name = "mine", .summary = "A thread sums each coefficient", .device = Device::gpu}, solve};

}  // namespace mine
