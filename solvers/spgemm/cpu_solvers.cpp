#include "solvers/spgemm/cpu_solvers.hpp"

#include "solvers/sparse/estimates.hpp"

namespace seedjudge::spgemm {
namespace {

sparse::Layout wanted_layout(const SolveRequest& request) {
  return wants_coo(request) ? sparse::Layout::coo : sparse::Layout::csr;
}

Solved<sparse::Matrix> in_wanted_layout(const sparse::Matrix& csr, const SolveRequest& request) {
  return {wants_coo(request) ? to_coo(csr, request.context.threads) : csr};
}

const SolverRegistration<SparseProduct> reference{
    {.name = "reference", .summary = "Gustavson's algorithm, as plain as it can be", .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return in_wanted_layout(multiply_plainly(instance, wanted_layout(request), request.context.progress), request);
    }};

const SolverRegistration<SparseProduct> threaded{
    {.name = "cpu",
     .summary = "Threads that sum each row by rank, in a hash table or densely",
     .preference = 1,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return in_wanted_layout(multiply_on_threads(instance, request.context.threads, wanted_layout(request),
                                                  Sizing::by_bound, request.context.progress),
                              request);
    }};

/// Fetching a row of B costs as much as many multiplications with its entries.
constexpr Seconds per_product{1e-9};
constexpr Seconds per_factor{30e-9};

/// The result is left out, as its size is not known and either device must write it to the host's memory.
Estimate estimate_solving(const Instance& instance) {
  const std::size_t bytes = instance.a.bytes() + (instance.is_square_of_a() ? 0 : instance.b.bytes());
  return {static_cast<double>(instance.products) * per_product + instance.a.entries * per_factor,
          static_cast<double>(bytes)};
}

/// Assumes that an entry takes about 25 bytes of text, and takes part in about 25 products.
Estimate estimate_solving_files(double bytes) {
  constexpr double typical = 25;
  return {bytes / typical * (per_factor + typical * per_product), bytes / 2};
}

const EstimatesRegistration<SparseProduct> estimates{
    {sparse::estimate_generating, estimate_solving, estimate_solving_files}};

}  // namespace
}  // namespace seedjudge::spgemm
