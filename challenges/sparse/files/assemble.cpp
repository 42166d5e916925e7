#include "challenges/sparse/files/assemble.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {
namespace {

/// A stable counting sort by row. Each thread takes a range of pieces, and has its own cursors.
template <class T>
Draft<T> group_by_row(const Shape& shape, std::vector<std::vector<Triple<T>>> pieces, std::string_view file,
                      ThreadPool& threads) {
  const std::size_t runs = std::clamp<std::size_t>(shape.entries / (shape.rows + 1), 1, threads.size());
  Draft<T> draft{shape, file};
  const Array<Index> cursors(runs * shape.rows);
  const auto for_each_triple = [&](auto visit) {
    threads.run(runs, [&](std::size_t run) {
      for (std::size_t piece = pieces.size() * run / runs; piece < pieces.size() * (run + 1) / runs; ++piece)
        for (const Triple<T>& triple : pieces[piece]) visit(triple, cursors[run * shape.rows + triple.row]);
    });
  };
  for_each_triple([](const Triple<T>& /*triple*/, Index& count) { ++count; });
  for (Index row = 0, total = 0; row < shape.rows; ++row) {
    for (std::size_t run = 0; run < runs; ++run) total += std::exchange(cursors[run * shape.rows + row], total);
    draft.row_index[row + 1] = total;
  }
  for_each_triple([&](const Triple<T>& triple, Index& cursor) {
    draft.columns[cursor] = triple.column;
    draft.values[cursor++] = triple.value;
  });
  return draft;
}

/// Sorts a row and may sum its repeats, which leaves its end unused. Returns its new length. `order` and `originals`
/// are scratch space.
template <class T>
Index tidy_row(std::span<Index> columns, T* values, Repeats repeats, std::vector<std::uint64_t>& order,
               std::vector<T>& originals) {
  if (std::adjacent_find(columns.begin(), columns.end(), std::greater_equal{}) == columns.end()) return columns.size();
  // A key holds the column and then the position, so duplicates keep their original order.
  order.clear();
  for (std::size_t i = 0; i < columns.size(); ++i) order.push_back(std::uint64_t{columns[i]} << 32 | i);
  std::sort(order.begin(), order.end());
  originals.assign(values, values + columns.size());
  Index length = 0;
  for (const std::uint64_t key : order) {
    const T value = originals[static_cast<Index>(key)];
    if (repeats != Repeats::kept && length > 0 && columns[length - 1] == key >> 32) {
      const T before = values[length - 1];
      const T sum = before + value;
      const bool rounded = sum - before != value || sum - value != before;
      values[length - 1] = rounded && repeats == Repeats::summed_exactly ? std::numeric_limits<T>::quiet_NaN() : sum;
    } else {
      columns[length] = key >> 32;
      values[length++] = value;
    }
  }
  return length;
}

/// Moves rows that summing has shortened to their new `offsets`, and refuses a sum that has overflowed, or that
/// is NaN because it would have rounded.
template <class T>
void close_gaps(const Draft<T>& draft, std::span<const Index> offsets, std::string_view file) {
  for (Index row = 0; row < draft.shape.rows; ++row)
    for (Index to = offsets[row], from = draft.row_index[row]; to < offsets[row + 1]; ++to, ++from) {
      draft.columns[to] = draft.columns[from];
      draft.values[to] = draft.values[from];
      if (!std::isfinite(draft.values[to]))
        throw format_error(
            ErrorCode::overflow, file,
            formatted("the sum of the entries in row {}, column {}{}", row + 1, draft.columns[to] + 1,
                      std::isnan(draft.values[to]) ? formatted(" is not exact in {}", name_of(precision_of<T>))
                                                   : " overflows"));
    }
}

}  // namespace

template <class T>
Matrix assemble(Index rows, Index cols, std::vector<std::vector<Triple<T>>> pieces, Repeats repeats,
                std::string_view file, ThreadPool& threads) {
  std::uint64_t listed = 0;
  for (const auto& piece : pieces) listed += piece.size();
  const Shape shape = Shape{Layout::csr, precision_of<T>, rows, cols}.with_entries(listed, file);
  const Draft<T> grouped = group_by_row(shape, std::move(pieces), file, threads);

  const Array<Index> offsets(shape.row_index_size());
  run_row_ranges(grouped.row_index, threads, [&](Index begin, Index end) {
    std::vector<std::uint64_t> order;
    std::vector<T> originals;
    for (Index row = begin; row < end; ++row) {
      const Index start = grouped.row_index[row];
      offsets[row] = tidy_row(grouped.columns.subspan(start, grouped.row_index[row + 1] - start),
                              grouped.values.data() + start, repeats, order, originals);
    }
  });
  const std::uint64_t distinct = counts_to_offsets(offsets);
  if (distinct == listed) return grouped.finish();
  close_gaps(grouped, offsets, file);
  return {shape.with_entries(distinct, file), offsets, grouped.columns.prefix(distinct),
          grouped.values.prefix(distinct).bytes()};
}

template Matrix assemble(Index, Index, std::vector<std::vector<Triple<float>>>, Repeats, std::string_view, ThreadPool&);
template Matrix assemble(Index, Index, std::vector<std::vector<Triple<double>>>, Repeats, std::string_view,
                         ThreadPool&);

}  // namespace seedjudge::sparse
