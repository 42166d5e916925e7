#include <atomic>
#include <bit>

#include "solvers/spgemm/cpu_solvers.hpp"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

using Mask = std::uint64_t;
constexpr Index mask_bits = 64;

constexpr Mask bit_of(Index index) { return Mask{1} << index % mask_bits; }

/// Unless the build is for newer processors only, std::popcount is a call into a library.
constexpr Index count_bits(Mask mask) {
  constexpr Mask ones = ~Mask{0};
  mask -= mask >> 1 & ones / 3;
  mask = (mask & ones / 5) + (mask >> 2 & ones / 5);
  return ((mask + (mask >> 4)) & ones / 17) * (ones / 255) >> 56;
}

/// Calls update(load(i)) for each i of a range. Several loads are made first, so that none waits behind a scattered
/// store.
template <class Load, class Update>
void in_fours(std::size_t begin, std::size_t end, Load load, Update update) {
  for (; begin + 4 <= end; begin += 4)
    for (const auto& item : {load(begin), load(begin + 1), load(begin + 2), load(begin + 3)}) update(item);
  for (; begin < end; ++begin) update(load(begin));
}

/// Calls visit(first + i) for each set bit i, ascending.
template <class Visit>
void for_each_bit(Mask mask, Index first, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(first + std::countr_zero(mask));
}

/// Rows of B come in no order that the processor could foresee, so they are asked for ahead of time. This gives the
/// start of the row that A will call for a few entries after `at`. That offset is itself beyond the cache if B is
/// large, so it is asked for earlier still.
Index upcoming_start(const Matrix& a, Index at, const Index* b_offsets) {
  constexpr Index lookahead = 8;
  const auto row_after = [&](Index steps) { return a.columns[std::min(at + steps, a.entries - 1)]; };
  __builtin_prefetch(b_offsets + row_after(3 * lookahead));
  return b_offsets[row_after(lookahead)];
}

/// The processor finds the rest of a longer row by itself.
template <class T>
void prefetch_row(const T* start) {
  constexpr std::size_t items = 16;
  constexpr std::size_t cache_line = 64;
  for (std::size_t at = 0; at <= items * sizeof(T); at += cache_line)
    __builtin_prefetch(reinterpret_cast<const char*>(start) + at);
}

/// The columns of B in words of 64, so that a run of neighbours is marked at once.
class PackedPattern {
 public:
  struct Word {
    Index index;
    Mask mask;
  };

  PackedPattern(const Matrix& b, ThreadPool& threads) : offsets_(b.row_index_size()) {
    const auto for_each_entry = [&](auto visit) {
      run_row_ranges(b.row_index, threads, [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row)
          for (Index at = b.row_index[row], words = 0, last = ~Index{0}; at < b.row_index[row + 1]; ++at) {
            words += std::exchange(last, b.columns[at] / mask_bits) != b.columns[at] / mask_bits;
            visit(row, words, b.columns[at]);
          }
      });
    };
    for_each_entry([&](Index row, Index words, Index /*column*/) { offsets_[row] = words; });
    words_ = Array<Word>(counts_to_offsets(offsets_));
    for_each_entry([&](Index row, Index words, Index column) {
      Word& word = words_[offsets_[row] + words - 1];
      word = {column / mask_bits, word.mask | bit_of(column)};
    });
  }

  [[nodiscard]] std::span<const Word> row(Index row) const {
    return {words_.data() + offsets_[row], words_.data() + offsets_[row + 1]};
  }
  [[nodiscard]] const Word* upcoming_row(const Matrix& a, Index at) const {
    return words_.data() + upcoming_start(a, at, offsets_.data());
  }

 private:
  Array<Index> offsets_;
  Array<Word> words_;
};

/// The columns of one row of the product. Each level has a bit for each word of the one below, so that listing the
/// columns in order costs what is in the set, and not its width.
class ColumnSet {
 public:
  explicit ColumnSet(Index cols)
      : words_(cols / mask_bits + 1), groups_(words_.size() / mask_bits + 1), top_(groups_.size() / mask_bits + 1) {}

  void add(std::span<const PackedPattern::Word> row) {
    in_fours(
        0, row.size(), [&](std::size_t i) { return row[i]; },
        [&](PackedPattern::Word word) {
          words_[word.index] |= word.mask;
          groups_[word.index / mask_bits] |= bit_of(word.index);
          top_[word.index / mask_bits / mask_bits] |= bit_of(word.index / mask_bits);
        });
  }

  /// Calls visit(first column, mask) for each word in use, ascending, and leaves the set empty.
  template <class Visit>
  void drain(Visit visit) {
    for (Index top = 0; top < top_.size(); ++top)
      for_each_bit(std::exchange(top_[top], 0), top * mask_bits, [&](Index group) {
        for_each_bit(std::exchange(groups_[group], 0), group * mask_bits,
                     [&](Index word) { visit(word * mask_bits, std::exchange(words_[word], 0)); });
      });
  }

 private:
  Array<Mask> words_;
  Array<Mask> groups_;
  Array<Mask> top_;
};

/// Hands rows to threads a few at a time, so that each thread keeps its own accumulators.
class RowQueue {
 public:
  explicit RowQueue(Index rows) : rows_{rows}, batch_{std::clamp<Index>(rows / least_batches, 1, largest_batch)} {}

  template <class Visit>
  void serve(Visit visit) {
    for (Index first = next_.fetch_add(batch_); first < rows_; first = next_.fetch_add(batch_))
      for (Index row = first; row < std::min(rows_, first + batch_); ++row) visit(row);
  }

 private:
  static constexpr Index least_batches = 1024;
  static constexpr Index largest_batch = 1024;

  Index rows_;
  Index batch_;
  std::atomic<Index> next_ = 0;
};

void mark_row(const Matrix& a, Index row, const PackedPattern& pattern, ColumnSet& columns) {
  for (Index at = a.row_index[row]; at < a.row_index[row + 1]; ++at) {
    prefetch_row(pattern.upcoming_row(a, at));
    columns.add(pattern.row(a.columns[at]));
  }
}

template <class T>
void add_row(const Matrix& a, Index row, CsrView<T> b, T* __restrict sums) {
  for (Index at = a.row_index[row]; at < a.row_index[row + 1]; ++at) {
    const Index soon = upcoming_start(a, at, b.offsets);
    prefetch_row(b.columns + soon);
    prefetch_row(b.values + soon);
    const T factor = a.values_as<T>()[at];
    in_fours(
        b.offsets[a.columns[at]], b.offsets[a.columns[at] + 1],
        [&](std::size_t j) {
          return std::pair{b.columns[j], factor * b.values[j]};
        },
        [&](std::pair<Index, T> term) { sums[term.first] += term.second; });
  }
}

Array<Index> count_rows(const Instance& instance, const PackedPattern& pattern, ThreadPool& threads) {
  Array<Index> lengths(instance.a.row_index_size());
  RowQueue queue{instance.a.rows};
  threads.run(threads.size(), [&](std::size_t /*thread*/) {
    ColumnSet columns{instance.b.cols};
    queue.serve([&](Index row) {
      mark_row(instance.a, row, pattern, columns);
      Index length = 0;
      columns.drain([&](Index /*first*/, Mask mask) { length += count_bits(mask); });
      lengths[row] = length;
    });
  });
  return lengths;
}

template <class T>
void fill_rows(const Instance& instance, const PackedPattern& pattern, const Draft<T>& c, ThreadPool& threads) {
  RowQueue queue{instance.a.rows};
  threads.run(threads.size(), [&](std::size_t /*thread*/) {
    ColumnSet columns{instance.b.cols};
    const Array<T> sums(instance.b.cols);
    queue.serve([&](Index row) {
      mark_row(instance.a, row, pattern, columns);
      Index* out = c.columns.data() + c.row_index[row];
      columns.drain([&](Index first, Mask mask) { for_each_bit(mask, first, [&](Index column) { *out++ = column; }); });
      add_row(instance.a, row, instance.b.csr<T>(), sums.data());
      T* value = c.values.data() + c.row_index[row];
      in_fours(
          c.row_index[row], c.row_index[row + 1], [&](std::size_t at) { return &sums[c.columns[at]]; },
          [&](T* sum) { *value++ = std::exchange(*sum, T{0}); });
    });
  });
}

}  // namespace

Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads, Layout wanted) {
  refuse_plainly_oversized(instance);
  const PackedPattern pattern{instance.b, threads};
  const Array<Index> offsets = count_rows(instance, pattern, threads);
  const Shape shape = checked_shape(instance, counts_to_offsets(offsets), wanted);
  return with_value_type(shape.precision, [&]<class T>(T) {
    Draft<T> c{shape, product_name};
    c.row_index = offsets;
    fill_rows(instance, pattern, c, threads);
    return c.finish();
  });
}

}  // namespace seedjudge::spgemm
