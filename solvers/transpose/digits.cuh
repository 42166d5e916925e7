#pragma once

#include <utility>

#include "solvers/sparse/teams.cuh"

// A block's stable sort by one digit. Each warp has a stretch of the keys, which its lanes take in turn.
namespace seedjudge::transpose {

using namespace sparse;

inline constexpr Index most_digit_bits = 9;
/// One for each value of a digit.
inline constexpr Index sort_threads = 1 << most_digit_bits;
inline constexpr Index sort_warps = sort_threads / warp_size;

struct Digit {
  /// Splits the `bits` bits from `shift` on into as few equal digits as possible, and returns the lowest.
  SEEDJUDGE_HOST_DEVICE static Digit first_of(Index shift, Index bits) {
    return {shift, bits > most_digit_bits ? divide_up(bits, divide_up(bits, most_digit_bits)) : bits};
  }

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index values() const { return 1U << bits; }
  __device__ Index operator()(Index key) const { return key >> shift & (values() - 1); }

  Index shift;
  Index bits;
};

/// Calls visit(i, place) for this thread's `Items` places in a block's keys.
template <Index Items, class Visit>
__device__ __forceinline__ void for_my_places(Visit visit) {
  const Index first = threadIdx.x / warp_size * Items * warp_size + Warp::rank();
#pragma unroll
  for (Index i = 0; i < Items; ++i) visit(i, first + i * warp_size);
}

struct DigitCounts {
  /// Gives each key's place in the order of the digits, and returns the number of keys whose digit is less than this
  /// thread's number. There must be a barrier before and after, for any other use of the memory.
  template <Index Items>
  __device__ Index rank(const Index (&keys)[Items], Digit digit, Index (&places)[Items]) {
    auto& own = counts[threadIdx.x / warp_size];
    for (Index i = Warp::rank(); 8 * i < digit.values(); i += warp_size) reinterpret_cast<uint4*>(own)[i] = {};
    unsigned same[Items];
    for (unsigned& lanes : same) lanes = all_lanes;
#pragma unroll 1
    for (Index bit = 1U << digit.shift, left = digit.bits; left > 0; bit *= 2, --left)
#pragma unroll
      for (Index i = 0; i < Items; ++i) {
        const bool set = (keys[i] & bit) != 0;
        same[i] &= __ballot_sync(all_lanes, set) ^ (set ? 0 : all_lanes);
      }
#pragma unroll
    for (Index i = 0; i < Items; ++i) {
      __syncwarp();
      places[i] = own[digit(keys[i])] + bits_below(same[i], Warp::rank());
      __syncwarp();
      if (same[i] >> Warp::rank() == 1) own[digit(keys[i])] = places[i] + 1;
    }
    __syncthreads();
    Index total = 0;
    if (threadIdx.x < digit.values())
      for (const auto& of_warp : counts) total += of_warp[threadIdx.x];
    const Index before = block_sums(total, warp_totals).before;
    if (threadIdx.x < digit.values())
      for (Index running = before; auto& of_warp : counts) running += std::exchange(of_warp[threadIdx.x], running);
    __syncthreads();
#pragma unroll
    for (Index i = 0; i < Items; ++i) places[i] += own[digit(keys[i])];
    return before;
  }

  alignas(16) std::uint16_t counts[sort_warps][sort_threads];
  Index warp_totals[sort_warps];
};

}  // namespace seedjudge::transpose
