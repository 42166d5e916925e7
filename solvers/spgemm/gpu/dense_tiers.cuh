#pragma once

#include "challenges/spgemm/instance.hpp"
#include "solvers/sparse/branches.hpp"
#include "solvers/spgemm/gpu/dense_rows.cuh"

// Launches the kernels for dense rows, with blocks that suit each row's length.
namespace seedjudge::spgemm {

/// The words of a dense row's bitmap, which may take a quarter of a block's shared memory.
inline Index bitmap_words(Index cols) {
  return std::min<Index>(divide_up(cols, word_bits), shared_memory_limit() / 4 / sizeof(RankedWord));
}

/// The block sizes for dense rows. Each tier has twice the threads and shared memory of the one before, and so half as
/// many blocks per multiprocessor. The last is for rows that fit no tier. It has the size of the one before, but is
/// launched first.
struct Tiers {
  static constexpr Index count = 5;

  Tiers(Index cols, std::size_t slot_bytes) : words{bitmap_words(cols)} {
    constexpr std::size_t static_bytes = 6 << 10;
    const std::size_t limit = shared_memory_limit();
    const std::size_t taken = static_bytes + words * sizeof(RankedWord);
    for (Index tier = 0; tier < count; ++tier)
      slots[tier] = (std::max(taken, limit * threads(tier) / most_block_threads) - taken) / slot_bytes;
  }

  static Index threads(Index tier) { return std::min(most_block_threads, 128U << tier); }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index of(Index length) const {
    Index tier = 0;
    while (tier + 1 < count && length > slots[tier]) ++tier;
    return tier;
  }

  Index words;
  Index slots[count];
};

inline void count_dense(const DeviceMatrix& a, const Pattern& b, RowList list, Grid grid, Index* lengths,
                        Index most_factors = no_index) {
  const Index words = bitmap_words(b.cols);
  grid.shared_bytes = words * sizeof(BareWord);
  launch(count_dense_rows, grid, pattern_of(a), b, list, words, most_factors, lengths);
}

template <class T>
void fill_dense(const Operands<T>& c, const Pattern& b, RowList list, Grid grid, Index words, Index slots,
                Index exact_length) {
  grid.shared_bytes = words * sizeof(RankedWord) + slots * sizeof(T);
  launch(fill_dense_rows<T>, grid, c, b, list, words, slots, exact_length);
}

/// Raises `largest` to the greatest magnitude of the values, or to `no_index` as soon as one is large or not whole.
template <class T>
__global__ void find_largest_whole(const T* values, Index count, Index* largest) {
  Index mine = 0;
  for (Index at = blockIdx.x * blockDim.x + threadIdx.x; at < count && mine != no_index; at += gridDim.x * blockDim.x) {
    const T size = fabs(values[at]);
    mine = max(mine, size < exact_limit && size == rint(size) ? static_cast<Index>(size) : no_index);
  }
  mine = team_max(Block{}, mine);
  if (threadIdx.x == 0) atomicMax(largest, mine);
}

__global__ void list_by_tier(Tiers tiers, const Index* rows, Index count, const Index* offsets, Index* lists,
                             Index* sizes) {
  if (const Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
    const Index tier = tiers.of(offsets[rows[i] + 1] - offsets[rows[i]]);
    lists[tier * count + atomicAdd(&sizes[tier], 1)] = rows[i];
  }
}

/// The dense rows of a counted product, by tier.
template <class T>
class DenseRows {
 public:
  DenseRows(const DeviceMatrix& a, const DeviceMatrix& b, const Index* rows, Index count, const Index* offsets)
      : tiers_{b.cols, sizeof(T)}, count_{count}, lists_(std::size_t{Tiers::count} * count) {
    if (count == 0) return;
    const auto found = gpu::Buffer<Found>::zeros(1);
    const Grid grid{blocks_to_fill_gpu() / 2, most_block_threads};
    launch(find_largest_whole<T>, grid, a.values_as<T>(), a.entries, &found.data()->largest_of_a);
    launch(find_largest_whole<T>, grid, b.values_as<T>(), b.entries, &found.data()->largest_of_b);
    launch(list_by_tier, {divide_up(count, most_block_threads), most_block_threads}, tiers_, rows, count, offsets,
           lists_.data(), found.data()->rows_in);
    found_ = found.read(0);
  }

  void fill(const Operands<T>& c, const Pattern& b, Branches& branches) const {
    // Rows of A up to this length have integer sums that never round. It is often zero.
    const Index exact_length =
        exact_limit / (std::uint64_t{std::max(found_.largest_of_a, 1U)} * std::max(found_.largest_of_b, 1U));
    for (Index tier = Tiers::count; tier-- > 0;)
      if (found_.rows_in[tier] > 0)
        fill_dense(c, b, {lists_.data() + tier * count_},
                   Grid{found_.rows_in[tier], Tiers::threads(tier)}.on(branches.next()), tiers_.words,
                   tiers_.slots[tier], exact_length);
  }

 private:
  struct Found {
    Index rows_in[Tiers::count];
    Index largest_of_a;
    Index largest_of_b;
  };

  Tiers tiers_;
  Index count_;
  gpu::Buffer<Index> lists_;
  Found found_{};
};

}  // namespace seedjudge::spgemm
