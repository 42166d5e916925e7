#include "challenges/transpose/challenge.hpp"
#include "solvers/solver.hpp"
#include "solvers/sparse/estimates.hpp"
#include "solvers/transpose/counting_sort.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

template <class T>
void transpose_plainly(const Matrix& matrix, const Draft<T>& out) {
  const T* values = matrix.values_as<T>();
  if (matrix.layout == Layout::dense) {
    for (Index at = 0; at < matrix.entries; ++at)
      out.values[at % matrix.cols * matrix.rows + at / matrix.cols] = values[at];
    return;
  }
  for (const Index column : matrix.columns) ++out.row_index[column];
  counts_to_offsets(out.row_index);
  std::vector<Index> cursors(out.row_index.begin(), out.row_index.end());
  for (Index row = 0; row < matrix.rows; ++row)
    for (Index at = matrix.row_index[row]; at < matrix.row_index[row + 1]; ++at) {
      const Index to = cursors[matrix.columns[at]]++;
      out.columns[to] = row;
      out.values[to] = values[at];
    }
}

/// A tile passes through a buffer, because rows that lie a power of two apart would evict each other from the cache.
template <class T>
void transpose_tiles(const Matrix& matrix, const Draft<T>& out, ThreadPool& threads) {
  constexpr std::size_t side = 64;
  constexpr std::size_t tiles_per_task = 256;
  const std::size_t down = divide_up(matrix.rows, side);
  const std::size_t across = divide_up(matrix.cols, side);
  threads.run_ranges(down * across, tiles_per_task, [&](std::size_t begin, std::size_t end) {
    T buffer[side][side];
    for (std::size_t tile = begin; tile < end; ++tile) {
      const std::size_t top = tile % down * side;
      const std::size_t left = tile / down * side;
      const std::size_t height = std::min(side, matrix.rows - top);
      const std::size_t width = std::min(side, matrix.cols - left);
      for (std::size_t y = 0; y < height; ++y)
        std::copy_n(matrix.values_as<T>() + (top + y) * matrix.cols + left, width, buffer[y]);
      for (std::size_t x = 0; x < width; ++x)
        for (std::size_t y = 0; y < height; ++y) out.values[(left + x) * matrix.rows + top + y] = buffer[y][x];
    }
  });
}

/// Allocates the transpose, and calls `fill` to compute it.
template <class Fill>
Solved<Matrix> filled(const Matrix& matrix, Fill fill) {
  return with_value_type(matrix.precision, [&]<class T>(T) {
    const Draft<T> out{matrix.transposed(), transpose_name};
    fill(out);
    return Solved<Matrix>{out.finish()};
  });
}

const SolverRegistration<Transposition> reference{
    {.name = "reference", .summary = "One entry after another, as plain as it can be"},
    [](const Instance& instance, const SolveRequest& /*request*/) {
      return filled(instance.matrix, [&](const auto& out) { transpose_plainly(instance.matrix, out); });
    }};

const SolverRegistration<Transposition> threaded{
    {.name = "cpu", .summary = "Threads with a counting sort if sparse, and tiles if dense", .preference = 1},
    [](const Instance& instance, const SolveRequest& request) {
      const Matrix& matrix = instance.matrix;
      ThreadPool& threads = request.context.threads;
      if (matrix.layout != Layout::dense) return Solved<Matrix>{sort_by_column(matrix, threads)};
      return filled(matrix, [&](const auto& out) { transpose_tiles(matrix, out, threads); });
    }};

Estimate estimate_solving(const Instance& instance) {
  const Seconds per_entry{instance.matrix.layout == Layout::dense ? 2e-9 : 8e-9};
  return {instance.matrix.entries * per_entry, 2 * static_cast<double>(instance.matrix.bytes())};
}

const EstimatesRegistration<Transposition> estimates{{estimate_generating, estimate_solving}};

}  // namespace
}  // namespace seedjudge::transpose
