#include "challenges/transpose/challenge.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::transpose {
namespace {

using namespace sparse;

constexpr std::string_view transpose_name = "the transpose";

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

/// A counting sort in which each part of the rows has cursors of its own, so that the result is in order at once.
template <class T>
void transpose_parts(const Matrix& matrix, const Draft<T>& out, ThreadPool& threads) {
  constexpr std::size_t columns_per_task = 1 << 14;
  constexpr Index lookahead = 24;
  const CsrView<T> a = matrix.csr<T>();
  const std::size_t parts = std::clamp<std::size_t>(matrix.entries / (a.cols + columns_per_task), 1, threads.size());
  const Array<Index> all_cursors(parts * a.cols);
  const auto for_each_part = [&](auto visit) {
    threads.run(parts, [&](std::size_t part) {
      visit(first_row_of_part(matrix.row_index, part, parts), first_row_of_part(matrix.row_index, part + 1, parts),
            all_cursors.data() + part * a.cols);
    });
  };

  for_each_part([a](Index begin, Index end, Index* counts) {
    for (const Index column : std::span{a.columns + a.offsets[begin], a.columns + a.offsets[end]}) ++counts[column];
  });
  threads.run_ranges(a.cols, columns_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t part = 0; part < parts; ++part)
      for (std::size_t column = begin; column < end; ++column)
        out.row_index[column] += std::exchange(all_cursors[part * a.cols + column], out.row_index[column]);
  });
  counts_to_offsets(out.row_index);
  // An entry's cursor is asked for two lookaheads early, and the places that it points to one.
  for_each_part([&, a, rows = out.columns.data(), values = out.values.data()](Index begin, Index end, Index* cursors) {
    for (Index column = 0; column < a.cols; ++column) cursors[column] += out.row_index[column];
    const Index last = matrix.entries - 1;
    for (Index row = begin; row < end; ++row)
      for (Index at = a.offsets[row], stop = a.offsets[row + 1]; at < stop; ++at) {
        const Index soon = cursors[a.columns[std::min(at + lookahead, last)]];
        __builtin_prefetch(cursors + a.columns[std::min(at + 2 * lookahead, last)]);
        __builtin_prefetch(rows + soon);
        __builtin_prefetch(values + soon);
        const Index to = cursors[a.columns[at]]++;
        rows[to] = row;
        values[to] = a.values[at];
      }
  });
}

/// Makes a solver of fill(matrix, draft, threads).
template <class Fill>
auto filling(Fill fill) {
  return [fill](const Instance& instance, const SolveRequest& request) {
    return with_value_type(instance.matrix.precision, [&]<class T>(T) {
      const Draft<T> out{instance.matrix.transposed(), transpose_name};
      fill(instance.matrix, out, request.context.threads);
      return Solved<Matrix>{out.finish()};
    });
  };
}

const SolverRegistration<Transposition> reference{
    {.name = "reference", .summary = "One entry after another, as plain as it can be"},
    filling([](const Matrix& matrix, const auto& out, ThreadPool& /*threads*/) { transpose_plainly(matrix, out); })};

const SolverRegistration<Transposition> threaded{
    {.name = "cpu", .summary = "Threads with a counting sort if sparse, and tiles if dense", .preference = 1},
    filling([](const Matrix& matrix, const auto& out, ThreadPool& threads) {
      if (matrix.layout == Layout::dense) return transpose_tiles(matrix, out, threads);
      transpose_parts(matrix, out, threads);
    })};

}  // namespace
}  // namespace seedjudge::transpose
