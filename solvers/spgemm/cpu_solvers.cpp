#include "solvers/spgemm/cpu_solvers.hpp"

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
      return in_wanted_layout(multiply_plainly(instance, wanted_layout(request)), request);
    }};

const SolverRegistration<SparseProduct> threaded{
    {.name = "cpu",
     .summary = "Threads with a dense accumulator each, and bitmaps in place of sorting",
     .preference = 1,
     .settings = {result_setting()}},
    [](const Instance& instance, const SolveRequest& request) {
      return in_wanted_layout(multiply_on_threads(instance, request.context.threads, wanted_layout(request)), request);
    }};

}  // namespace
}  // namespace seedjudge::spgemm
