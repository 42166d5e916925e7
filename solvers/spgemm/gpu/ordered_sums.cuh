#pragma once

#include "solvers/spgemm/gpu/pattern.cuh"

// Once a row's columns are known as bitmap words, a column's position in the result is its word's rank plus the number
// of set bits below it. So each sum is accumulated in its final position, without sorting or atomics.
namespace seedjudge::spgemm {

template <class T>
struct Operands {
  CsrView<T> a;
  CsrView<T> b;
  const Index* offsets;  ///< This array and the next two belong to C.
  Index* columns;
  T* values;

  [[nodiscard]] __device__ Extent row_of_a(Index row) const { return {a.offsets[row], a.offsets[row + 1]}; }
  [[nodiscard]] __device__ Extent row_of_c(Index row) const { return {offsets[row], offsets[row + 1]}; }
  [[nodiscard]] __device__ Pattern pattern_of_b() const { return {b.rows, b.cols, b.offsets, b.columns}; }
  /// The row of B that entry `at` of A multiplies.
  [[nodiscard]] __device__ Extent row_of_b(Index at) const {
    return {b.offsets[a.columns[at]], b.offsets[a.columns[at] + 1]};
  }
};

struct alignas(8) RankedWord {
  Index mask;
  Index rank;  ///< The number of the row's columns in earlier words.

  [[nodiscard]] __device__ Index place_of(Index column) const { return rank + bits_below(mask, column % word_bits); }
};

/// An entry of the result in shared memory. It first holds the column, until a coalesced store, and then the sum.
template <class T>
union Slot {
  Index column;
  T sum;
  int whole_sum;
};

template <class T>
__device__ void list_columns(Word word, Slot<T>* slot) {
  for (; word.mask != 0; word.mask &= word.mask - 1) (slot++)->column = word.index * word_bits + __ffs(word.mask) - 1;
}

/// A stretch of a row of B, and the entry of A that multiplies it.
template <class T>
struct alignas(16) ScaledRow {
  Extent extent;
  T factor;
};

/// Adds `count` non-empty rows in order, with the team's threads spread over each row. A row's columns are distinct, so
/// a barrier between steps keeps every sum in order. The loads of `Depth` steps are issued together. A thread past the
/// end of a row rereads its last entry and adds to a dummy sum, which is cheaper than a branch.
template <class Team, Index Depth, class T, class Place>
__device__ void add_in_order(const ScaledRow<T>* rows, Index count, const CsrView<T>& b, Slot<T>* slots,
                             Place place_of) {
  __shared__ T unused;
  const ScaledRow<T>* const end = rows + count;
  Index done = 0;
  for (const ScaledRow<T>* current = rows; current < end;) {
    Index columns[Depth];
    T products[Depth];
    bool live[Depth];
#pragma unroll
    for (Index step = 0; step < Depth; ++step) {
      const ScaledRow<T> row = *(current < end ? current : rows);
      const Index at = row.extent.begin + done + Team::rank();
      live[step] = current < end && at < row.extent.end;
      columns[step] = __ldg(b.columns + min(at, row.extent.end - 1));
      products[step] = row.factor * __ldg(b.values + min(at, row.extent.end - 1));
      done += Team::size();
      if (row.extent.begin + done >= row.extent.end) ++current, done = 0;
    }
    T* sums[Depth];
#pragma unroll
    for (Index step = 0; step < Depth; ++step) {
      T* own = &slots[place_of(columns[step])].sum;
      sums[step] = live[step] ? own : &unused;
    }
#pragma unroll
    for (Index step = 0; step < Depth; ++step) {
      *sums[step] += products[step];
      Team::sync();
    }
  }
}

/// Adds up the products of a row. `clip` narrows a row of B to the columns that have slots, and `staged` has room for
/// `batch` rows.
template <class Team, Index Depth, class T, class Clip, class Place>
__device__ void sum_in_order(const Operands<T>& c, Extent factors, Slot<T>* slots, ScaledRow<T>* staged, Index batch,
                             Clip clip, Place place_of) {
  for (; factors.begin < factors.end; factors.begin += batch) {
    ScaledRow<T> mine{};
    if (const Index at = factors.begin + Team::rank(); Team::rank() < batch && at < factors.end)
      mine = {clip(c.row_of_b(at)), c.a.values[at]};
    const Sums filled = team_count(Team{}, mine.extent.begin < mine.extent.end);
    if (mine.extent.begin < mine.extent.end) staged[filled.before] = mine;
    Team::sync();
    add_in_order<Team, Depth>(staged, filled.total, c.b, slots, place_of);
  }
}

/// The same for a warp whose factors are short. Its lanes compute the products of several factors at once, and then add
/// them one factor at a time.
template <class T, class Place>
__device__ void sum_in_turns(const Operands<T>& c, Extent factors, Slot<T>* slots, Place place_of) {
  __syncwarp();
  for (; factors.begin < factors.end; factors.begin += warp_size) {
    const Index at = factors.begin + Warp::rank();
    const Chain chain{at < factors.end ? c.row_of_b(at) : Extent{}};
    const T scale = chain.by_owner(at < factors.end ? c.a.values[at] : T{0});
    for (Index first = 0; first < chain.size(); first += warp_size) {
      const Chain::Link link = chain.link(first);
      const T product = __shfl_sync(all_lanes, scale, link.owner) * __ldg(c.b.values + link.position);
      T& sum = slots[place_of(__ldg(c.b.columns + link.position))].sum;
      const Index my_turn = first + Warp::rank() < chain.size() ? link.owner : no_index;
      const Index last = __shfl_sync(all_lanes, link.owner, warp_size - 1);
#pragma unroll 1
      for (Index turn = __shfl_sync(all_lanes, link.owner, 0); turn <= last; ++turn) {
        if (turn == my_turn) sum += product;
        __syncwarp();
      }
    }
  }
}

/// Stores the columns that have been listed in `slots`, and leaves zeros for the sums.
template <class Team, class T>
__device__ void store_columns(Slot<T>* slots, Index count, Index* columns) {
  Team::sync();
#pragma unroll 2
  for (Index i = Team::rank(); i < count; i += Team::size()) {
    __stcs(columns + i, slots[i].column);
    slots[i].sum = 0;
  }
}

}  // namespace seedjudge::spgemm
