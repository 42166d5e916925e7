#include "solvers/transpose/counting_sort.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace seedjudge::transpose {
namespace {

using namespace sparse;

struct Part {
  Index begin;
  Index end;
  Index least_column;
  Index greatest_column;

  [[nodiscard]] Index first_bucket(int shift) const { return least_column >> shift; }
  [[nodiscard]] Index buckets(int shift) const { return (greatest_column >> shift) - first_bucket(shift) + 1; }
};

std::vector<Part> parts_of(const Matrix& matrix, ThreadPool& threads) {
  const Index size = std::max(divide_up(matrix.entries, threads.size()), least_part_entries);
  std::vector<Part> parts(divide_up(matrix.entries, size));
  threads.run_ranges(matrix.entries, size, [&](Index begin, Index end) {
    Index least = max_dimension;
    Index greatest = 0;
    for (const Index column : matrix.columns.subspan(begin, end - begin)) {
      least = std::min(least, column);
      greatest = std::max(greatest, column);
    }
    parts[begin / size] = {begin, end, least, greatest};
  });
  return parts;
}

/// Whether most entries would be written far from all recent ones. It simulates a small cache on a few samples.
bool is_scattered(std::span<const Index> columns) {
  constexpr std::size_t stretches = 8;
  constexpr std::size_t stretch_entries = 4096;
  constexpr Index neighbours = 8;
  std::array<Index, stretch_entries> recent{};
  const std::size_t length = std::min(stretch_entries, columns.size() / stretches);
  std::size_t misses = 0;
  for (std::size_t stretch = 0; stretch < stretches; ++stretch)
    for (const Index column : columns.subspan(stretch * columns.size() / stretches, length))
      misses += std::exchange(recent[column / neighbours % recent.size()], column / neighbours) != column / neighbours;
  return 2 * misses > stretches * length;
}

/// For each part, a count or a place for each bucket of 2^shift columns that it spans.
class Cursors {
 public:
  Cursors(std::span<const Part> parts, int shift) : starts_{0} {
    for (const Part& part : parts) starts_.push_back(starts_.back() + part.buckets(shift));
    all_ = Array<Index>(starts_.back());
  }

  [[nodiscard]] Index* of(std::size_t part) const { return all_.data() + starts_[part]; }

 private:
  std::vector<std::size_t> starts_;
  Array<Index> all_;
};

/// Sets the buckets' `offsets`, and returns where in each bucket each part begins.
Cursors count_buckets(const Matrix& matrix, std::span<const Part> parts, int shift, std::span<Index> offsets,
                      ThreadPool& threads) {
  constexpr std::size_t buckets_per_task = 1 << 15;
  Cursors cursors{parts, shift};
  threads.run(parts.size(), [&, shift](std::size_t index) {
    const Part part = parts[index];
    Index* counts = cursors.of(index);
    for (const Index column : matrix.columns.subspan(part.begin, part.end - part.begin))
      ++counts[(column >> shift) - part.first_bucket(shift)];
  });
  threads.run_ranges(offsets.size(), buckets_per_task, [&](Index begin, Index end) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const Index first = parts[index].first_bucket(shift);
      const Index stop = std::min(end, first + parts[index].buckets(shift));
      Index* counts = cursors.of(index);
      for (std::size_t bucket = std::max(begin, first); bucket < stop; ++bucket)
        offsets[bucket] += std::exchange(counts[bucket - first], offsets[bucket]);
    }
  });
  counts_to_offsets(offsets);
  return cursors;
}

/// Scatters the entries to their buckets, keeping the order of rows. With `keeps_columns`, it also stores each entry's
/// column in `columns`.
template <bool keeps_columns, class T>
void deal(const Matrix& matrix, std::span<const Part> parts, int shift, std::span<Index> offsets, const Draft<T>& out,
          Index* columns, ThreadPool& threads) {
  // An entry's destination is prefetched this many entries ahead.
  constexpr Index lookahead = 24;
  const Cursors all_cursors = count_buckets(matrix, parts, shift, offsets, threads);
  threads.run(parts.size(), [&](std::size_t index) {
    const CsrView<T> a = matrix.csr<T>();
    const Part part = parts[index];
    Index* rows = out.columns.data();
    T* values = out.values.data();
    Index* cursors = all_cursors.of(index);
    const auto cursor_of = [a, cursors, shift, first = part.first_bucket(shift)](Index at) -> Index& {
      return cursors[(a.columns[at] >> shift) - first];
    };
    std::transform(cursors, cursors + part.buckets(shift), &offsets[part.first_bucket(shift)], cursors, std::plus{});
    Index row = std::ranges::upper_bound(matrix.row_index, part.begin) - matrix.row_index.begin() - 1;
    for (Index at = part.begin; at < part.end; ++row)
      for (const Index stop = std::min(a.offsets[row + 1], part.end); at < stop; ++at) {
        const Index soon = cursor_of(std::min(at + lookahead, part.end - 1));
        __builtin_prefetch(rows + soon);
        __builtin_prefetch(values + soon);
        const Index to = cursor_of(at)++;
        rows[to] = row;
        values[to] = a.values[at];
        if constexpr (keeps_columns) {
          __builtin_prefetch(columns + soon);
          columns[to] = a.columns[at];
        }
      }
  });
}

/// Two passes that each write to few places at a time, and need no cursor for each part and column.
template <class T>
void sort_through_buckets(const Matrix& matrix, std::span<const Part> parts, const Draft<T>& out, ThreadPool& threads) {
  constexpr int bucket_bits = 9;
  constexpr std::size_t buckets_per_task = 4;
  const int shift = std::max<int>(std::bit_width(matrix.cols - 1), bucket_bits) - bucket_bits;
  const std::size_t buckets = ((matrix.cols - 1) >> shift) + 1;
  std::vector<Index> offsets(buckets + 1);
  require_memory(out.shape.bytes() + matrix.entries * sizeof(Index), transpose_name);
  const Array<Index> columns(matrix.entries);
  deal<true>(matrix, parts, shift, offsets, out, columns.data(), threads);

  threads.run_ranges(buckets, buckets_per_task, [&](Index first_bucket, Index end_bucket) {
    std::vector<Index> rows;
    std::vector<T> values;
    for (Index bucket = first_bucket; bucket < end_bucket; ++bucket) {
      const Index begin = offsets[bucket];
      const Index end = offsets[bucket + 1];
      rows.assign(out.columns.data() + begin, out.columns.data() + end);
      values.assign(out.values.data() + begin, out.values.data() + end);
      // Each column fills from its end, which leaves its cursor at its start.
      Index* cursors = out.row_index.data();
      for (Index at = begin; at < end; ++at) ++cursors[columns[at]];
      Index* first = cursors + (bucket << shift);
      std::inclusive_scan(first, cursors + std::min((bucket + 1) << shift, matrix.cols), first, std::plus{}, begin);
      for (Index at = end - begin; at-- > 0;) {
        const Index to = --cursors[columns[begin + at]];
        out.columns[to] = rows[at];
        out.values[to] = values[at];
      }
    }
  });
  out.row_index.back() = matrix.entries;
}

}  // namespace

Matrix sort_by_column(const Matrix& matrix, ThreadPool& threads) {
  const std::vector<Part> parts = parts_of(matrix, threads);
  std::size_t spanned = 0;
  for (const Part& part : parts) spanned += part.buckets(0);
  const bool is_direct = spanned <= cached_columns + matrix.entries / 2 &&
                         (matrix.cols <= cached_columns || !is_scattered(matrix.columns));
  return with_value_type(matrix.precision, [&]<class T>(T) {
    const Draft<T> out{matrix.transposed(), transpose_name};
    if (is_direct)
      deal<false>(matrix, parts, 0, out.row_index, out, nullptr, threads);
    else
      sort_through_buckets(matrix, parts, out, threads);
    return out.finish();
  });
}

}  // namespace seedjudge::transpose
