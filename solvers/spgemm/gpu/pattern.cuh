#pragma once

#include "solvers/sparse/device_matrix.hpp"
#include "solvers/sparse/teams.cuh"
#include "solvers/spgemm/gpu/methods.hpp"

// Visits, in any order, the entries of B that contribute to a row of the product.
namespace seedjudge::spgemm {

using namespace sparse;

inline constexpr Index word_bits = 32;
inline constexpr Index golden_ratio = 0x9e3779b1;

/// A bitmap of the 32 columns that start at 32 * index.
struct alignas(8) Word {
  Index index;
  Index mask;
};

__device__ inline Word word_of(Index column) { return {column / word_bits, 1U << column % word_bits}; }

/// A matrix's sparsity pattern. If `words` is set, the rows are also stored as bitmap words, so that nearby columns are
/// handled at once.
struct Pattern {
  Index rows;
  Index cols;
  const Index* offsets;
  const Index* columns;
  const Word* words = nullptr;  ///< A row's words begin at its offset, in order. An index may repeat.
  const Index* word_ends = nullptr;

  [[nodiscard]] __device__ Extent row(Index k) const { return {__ldg(offsets + k), __ldg(offsets + k + 1)}; }
  [[nodiscard]] __device__ Extent packed_row(Index k) const {
    return {offsets[k], words != nullptr ? word_ends[k] : offsets[k + 1]};
  }

  /// The number of a row's entries whose columns are less than `column`.
  [[nodiscard]] __device__ Index count_before(Extent row, Index column) const {
    return first_where(row.size(), [&](Index i) { return __ldg(columns + row.begin + i) >= column; });
  }
  [[nodiscard]] __device__ Extent clip(Extent row, Extent kept) const {
    return {row.begin + count_before(row, kept.begin), row.begin + count_before(row, kept.end)};
  }
};

inline Pattern pattern_of(const DeviceMatrix& matrix) {
  return {matrix.rows, matrix.cols, matrix.row_index.data(), matrix.columns.data()};
}

/// Packing a longer row would occupy its warp for too long, so each of its entries gets a separate word.
inline constexpr Index longest_packed_row = 8192;

/// A warp for each row.
__global__ void pack_rows(Pattern b, Word* words, Index* word_ends) {
  const Index k = Warp::in_grid();
  if (k >= b.rows) return;
  const Extent row = b.row(k);
  if (row.size() > longest_packed_row) {
    if (Warp::rank() == 0) word_ends[k] = row.end;
    return;
  }
  Index end = row.begin;
  for (Index start = row.begin; start < row.end; start += warp_size) {
    const bool live = start + Warp::rank() < row.end;
    const Index column = live ? b.columns[start + Warp::rank()] : no_index;
    Word word = word_of(column);
    const Index previous = __shfl_up_sync(all_lanes, word.index, 1);
    for (Index gap = 1; gap < warp_size; gap *= 2) {
      const Index later = __shfl_down_sync(all_lanes, word.mask, gap);
      if (__shfl_down_sync(all_lanes, word.index, gap) == word.index) word.mask |= later;
    }
    const bool leads = live && (Warp::rank() == 0 || previous != word.index);
    const Sums leaders = warp_count(leads);
    if (leads) words[end + leaders.before] = word;
    end += leaders.total;
  }
  if (Warp::rank() == 0) word_ends[k] = end;
}

/// Writes one word per entry for the rows that are too long to pack. Each warp takes `longest_packed_row` entries, so
/// any such row that overlaps them contains the first or the last.
__global__ void expand_long_rows(Pattern b, Index entries, Word* words) {
  const Index begin = Warp::in_grid() * longest_packed_row;
  if (begin >= entries) return;
  const Index end = min(entries, begin + longest_packed_row);
  for (const Index entry : {begin, end - 1}) {
    const Extent row = b.row(warp_first_where(b.rows, [&](Index k) { return b.offsets[k + 1] > entry; }));
    if (row.size() <= longest_packed_row) continue;
#pragma unroll 8
    for (Index at = max(begin, row.begin) + Warp::rank(); at < min(end, row.end); at += warp_size)
      words[at] = word_of(__ldg(b.columns + at));
    if (row.end >= end) return;
  }
}

/// Concatenates the ranges that a warp's lanes hold into one sequence, so that short ranges leave no lane idle.
class Chain {
 public:
  static constexpr Index depth = 4;
  static constexpr Index chunk = depth * warp_size;

  /// An item's position in its array, and the index of its range among the non-empty ones.
  struct Link {
    Index position;
    Index owner;
  };

  __device__ explicit Chain(Extent mine) {
    const unsigned filled = __ballot_sync(all_lanes, mine.begin < mine.end);
    last_owner_ = __popc(filled) - 1;
    if ((filled & (filled + 1)) != 0) {
      // Move the empty ranges to the end, so that no two of the others end at the same item.
      source_ = 0;
      for (Index step = warp_size / 2; step > 0; step /= 2)
        if (bits_below(filled, source_ + step) <= Warp::rank()) source_ += step;
      mine = {by_owner(mine.begin), by_owner(mine.end)};
      if (Warp::rank() > last_owner_) mine = {};
    }
    const Sums sums = warp_sums(mine.end - mine.begin);
    through_ = sums.before + mine.end - mine.begin;
    shift_ = mine.begin - sums.before;
    size_ = sums.total;
  }

  [[nodiscard]] __device__ Index size() const { return size_; }

  /// Moves a value that came with each extent to the lane that a `Link` names as the owner.
  template <class T>
  [[nodiscard]] __device__ T by_owner(T value) const {
    return __shfl_sync(all_lanes, value, source_);
  }

  /// Returns the link of item `first` + lane. Lanes past the end get the last item, so they need no branch.
  [[nodiscard]] __device__ Link link(Index first) const {
    const Index ends = warp_or(through_ - first < warp_size ? 1U << (through_ - first) : 0);
    const Index ended = warp_count(through_ < first).total + __popc(ends << (warp_size - 1 - Warp::rank()));
    const Index owner = min(ended, last_owner_);
    return {min(first + Warp::rank(), size_ - 1) + __shfl_sync(all_lanes, shift_, owner), owner};
  }

  /// Calls use(load(link), live) `depth` times on every lane, for the chunk of items from `first` on.
  template <class Load, class Use>
  __device__ void visit_chunk(Index first, Load load, Use use) const {
    Link links[depth];
    const Index owner = warp_count(through_ <= first).total;
    if (__shfl_sync(all_lanes, through_, owner) >= first + chunk) {
      const Index start = first + __shfl_sync(all_lanes, shift_, owner) + Warp::rank();
      for (Index i = 0; i < depth; ++i) links[i] = {start + i * warp_size, owner};
    } else {
      for (Index i = 0; i < depth; ++i) links[i] = link(first + i * warp_size);
    }
    decltype(load(links[0])) loaded[depth];
    for (Index i = 0; i < depth; ++i) loaded[i] = load(links[i]);
#pragma unroll
    for (Index i = 0; i < depth; ++i) use(loaded[i], first + i * warp_size + Warp::rank() < size_);
  }

  /// The same for a chain of packed rows, with use(word, live).
  template <class Use>
  __device__ void visit_words(Index first, const Pattern& b, Use use) const {
    if (b.words != nullptr)
      return visit_chunk(
          first, [&](Link at) { return b.words[at.position]; }, use);
    visit_chunk(
        first, [&](Link at) { return b.columns[at.position]; },
        [&](Index column, bool live) { use(word_of(column), live); });
  }

 private:
  Index source_ = Warp::rank();
  Index last_owner_;
  Index through_;
  Index shift_;
  Index size_;
};

}  // namespace seedjudge::spgemm
