#pragma once

#include "solvers/spgemm/gpu/ordered_sums.cuh"

// A tiny row has a few short factors. One thread computes it by a multiway merge, which keeps columns and sums in
// order.
namespace seedjudge::spgemm {

inline constexpr Index tiny_threads = 128;

/// Up to `Ways` rows of B, each with the least column that it has left.
template <Index Ways>
class Merge {
 public:
  __device__ Merge(Extent factors, const Index* a_columns, const Pattern& b) {
#pragma unroll
    for (Index way = 0; way < Ways; ++way)
      left_[way] = way < factors.size() ? b.row(__ldg(a_columns + factors.begin + way)) : Extent{};
  }

  [[nodiscard]] __device__ Index products() const {
    Index count = 0;
    for (const Extent& extent : left_) count += extent.size();
    return count;
  }

  __device__ Index count_columns(const Index* b_columns) {
    start(b_columns);
    Index count = 0;
    for (Index column = next_column(); column != no_index; column = next_column(), ++count)
#pragma unroll
      for (Index way = 0; way < Ways; ++way)
        if (heads_[way] == column) advance(way, b_columns);
    return count;
  }

  __device__ void start(const Index* b_columns) {
#pragma unroll
    for (Index way = 0; way < Ways; ++way) load_head(way, b_columns);
  }

  [[nodiscard]] __device__ Index next_column() const {
    Index least = no_index;
    for (const Index head : heads_) least = min(least, head);
    return least;
  }

  /// All loads come before the first sum, so that their waits overlap.
  template <class T>
  __device__ T take_sum(Index column, const T (&factors)[Ways], const CsrView<T>& b) {
    T values[Ways];
    bool meets[Ways];
#pragma unroll
    for (Index way = 0; way < Ways; ++way) {
      meets[way] = heads_[way] == column;
      values[way] = meets[way] ? __ldg(b.values + left_[way].begin) : T{0};
      if (meets[way]) advance(way, b.columns);
    }
    T sum = 0;
#pragma unroll
    for (Index way = 0; way < Ways; ++way)
      if (meets[way]) sum += factors[way] * values[way];
    return sum;
  }

 private:
  __device__ void load_head(Index way, const Index* b_columns) {
    heads_[way] = left_[way].begin < left_[way].end ? __ldg(b_columns + left_[way].begin) : no_index;
  }
  __device__ void advance(Index way, const Index* b_columns) {
    ++left_[way].begin;
    load_head(way, b_columns);
  }

  Extent left_[Ways];
  Index heads_[Ways];
};

/// A warp buffers a few entries of each of its rows in shared memory, so that its stores are contiguous.
template <class T, Index Ways>
__global__ void __launch_bounds__(tiny_threads) fill_tiny_rows(Operands<T> c, const Method* methods) {
  constexpr Index run = 8;
  __shared__ struct {
    Index columns[warp_size][run + 1];
    T values[warp_size][run + 1];
    Extent targets[warp_size];
  } stages[tiny_threads / warp_size];
  auto& stage = stages[Warp::in_block()];
  const Index lane = Warp::rank();
  const Index row = blockIdx.x * tiny_threads + threadIdx.x;
  const bool mine = row < c.a.rows && methods[row] == Method::tiny;
  if (!__any_sync(all_lanes, mine)) return;

  const Extent factors = mine ? c.row_of_a(row) : Extent{};
  const Extent target = mine ? c.row_of_c(row) : Extent{};
  stage.targets[lane] = target;
  Merge<Ways> merge{factors, c.a.columns, c.pattern_of_b()};
  T scales[Ways];
#pragma unroll
  for (Index way = 0; way < Ways; ++way)
    scales[way] = way < factors.size() ? __ldg(c.a.values + factors.begin + way) : T{0};
  merge.start(c.b.columns);

  for (Index done = 0; __any_sync(all_lanes, done < target.size()); done += run) {
#pragma unroll 1
    for (Index i = 0; i < run && done + i < target.size(); ++i) {
      const Index column = merge.next_column();
      stage.columns[lane][i] = column;
      stage.values[lane][i] = merge.take_sum(column, scales, c.b);
    }
    __syncwarp();
#pragma unroll
    for (Index step = 0, owner = lane / run; step < run; ++step, owner += warp_size / run) {
      const Extent other = stage.targets[owner];
      if (const Index at = other.begin + done + lane % run; at < other.end) {
        c.columns[at] = stage.columns[owner][lane % run];
        c.values[at] = stage.values[owner][lane % run];
      }
    }
    __syncwarp();
  }
}

}  // namespace seedjudge::spgemm
