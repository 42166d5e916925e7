#include "solvers/spgemm/cpu_solvers.hpp"

#include "common/error.hpp"
#include "common/text.hpp"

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

void refuse_plainly_oversized(const Instance& instance) {
  if (instance.products <= sparse::max_entries) return;
  const sparse::Matrix& a = instance.a;
  const auto& offsets = instance.b.row_index;
  // A row of the product is as long as any row of B that it uses.
  std::uint64_t least = 0;
  for (sparse::Index row = 0; row < a.rows; ++row) {
    sparse::Index longest = 0;
    for (sparse::Index at = a.row_index[row]; at < a.row_index[row + 1]; ++at)
      longest = std::max(longest, offsets[a.columns[at] + 1] - offsets[a.columns[at]]);
    least += longest;
  }
  if (least > sparse::max_entries)
    throw InputError{concat(product_name, " would have at least ", least, " entries; 32-bit indices set a limit of ",
                            sparse::max_entries, " entries")};
}

sparse::Shape checked_shape(const Instance& instance, std::uint64_t entries, sparse::Layout wanted) {
  const sparse::Shape shape = instance.result_shape().with_entries(entries, product_name);
  if (wanted == sparse::Layout::coo) require_memory(shape.bytes() + entries * sizeof(sparse::Index), product_name);
  return shape;
}

}  // namespace seedjudge::spgemm
