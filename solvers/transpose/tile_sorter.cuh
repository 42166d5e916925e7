#pragma once

#include <cuda_pipeline_primitives.h>

#include <bit>

#include "solvers/transpose/digits.cuh"

namespace seedjudge::transpose {

inline constexpr Index tile_items = 12;
inline constexpr Index tile_size = sort_threads * tile_items;

/// Sorts a tile of entries stably in shared memory. It moves only one word per entry, which packs the key and the
/// original position.
template <class T>
class TileSorter {
 public:
  using Items = Index[tile_items];

  /// Before the sort, `words_` is reused to label each position with its run: call `clear_runs`, `mark_run` and
  /// `read_runs`, with a barrier after each step.
  __device__ void clear_runs() {
#pragma unroll
    for (Index i = 0; i < tile_items / 4; ++i)
      reinterpret_cast<uint4*>(words_)[i * sort_threads + threadIdx.x] = {no_index, no_index, no_index, no_index};
  }
  __device__ void mark_run(Index begin, Index end, Index label) {
    constexpr Index stretch = tile_items * warp_size;
#pragma unroll 1
    for (; begin < end; begin = (begin / stretch + 1) * stretch) words_[begin] = label;
  }
  __device__ void read_runs(Items& labels) const {
    Index carried = 0;
    for_my_places<tile_items>([&](Index i, Index place) {
      const Index label = words_[place];
      const Index gap = __clz(__ballot_sync(all_lanes, label != no_index) << (warp_size - 1 - Warp::rank()));
      const Index nearest = __shfl_sync(all_lanes, label, Warp::rank() - gap);
      labels[i] = gap < warp_size ? nearest : carried;
      carried = __shfl_sync(all_lanes, labels[i], warp_size - 1);
    });
  }

  /// Starts an asynchronous copy, which completes during `sort`.
  __device__ void fetch_value(Index place, const T* from) { __pipeline_memcpy_async(values + place, from, sizeof(T)); }

  /// The keys of the first `size` places must have at most `bits` bits.
  __device__ void sort(Items& keys, Index size, Index bits) {
    __pipeline_commit();
    for_my_places<tile_items>(
        [&](Index i, Index place) { keys[i] = place < size ? keys[i] << place_bits | place : no_index; });
#pragma unroll 1
    for (Digit digit = Digit::first_of(place_bits, bits);;) {
      Items places;
      __syncthreads();
      counts_.rank(keys, digit, places);
      __syncthreads();
#pragma unroll
      for (Index i = 0; i < tile_items; ++i) words_[places[i]] = keys[i];
      __pipeline_wait_prior(0);
      __syncthreads();
      if ((digit.shift += digit.bits) >= place_bits + bits) return;
      for_my_places<tile_items>([&](Index i, Index place) { keys[i] = words_[place]; });
    }
  }

  /// Calls visit(rank, key, place) for the entries in their new order.
  template <class Visit>
  __device__ void for_each_sorted(Index size, Visit visit) const {
#pragma unroll 4
    for (Index rank = threadIdx.x; rank < size; rank += sort_threads)
      visit(rank, words_[rank] >> place_bits, words_[rank] % (1 << place_bits));
  }

  /// Counts the sorted entries whose keys are less than `key`.
  [[nodiscard]] __device__ Index count_below(Index key) const {
    constexpr Index top = 1 << (place_bits - 1);
    const Index least = key << place_bits;
    const Index* rest = words_[top - 1] < least ? words_ + (tile_size + 1 - top) : words_;
#pragma unroll
    for (Index step = top / 2; step > 0; step /= 2)
      if (rest[step - 1] < least) rest += step;
    return rest - words_;
  }

  // The entries' payloads, which stay in their original positions.
  alignas(8) Index indices[tile_size];
  T values[tile_size];

 private:
  static constexpr Index place_bits = std::bit_width(tile_size);

  union {
    alignas(16) Index words_[tile_size];
    DigitCounts counts_;
  };
};

}  // namespace seedjudge::transpose
