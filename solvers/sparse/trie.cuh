#pragma once

#include "solvers/sparse/teams.cuh"

namespace seedjudge::sparse {

/// Ranks the keys that a block holds in its registers, without moving them. Keys with the same prefix share a node. At
/// each level, every node gets a range of a bitmap, in which its keys mark their next digit, and a key's new node is
/// the number of marks before its own. The fewer the nodes, the wider the digits, so clustered keys need no more levels
/// than scattered ones.
template <Index Threads>
class Trie {
 public:
  static constexpr Index most_keys = 8 * Threads;

  struct alignas(16) Space {
    Index masks[2][most_keys];  ///< One level clears the bitmap of the next.
    std::uint16_t ranks[most_keys];
    Index warp_totals[Threads / warp_size];
  };

  /// This also synchronises the block.
  __device__ explicit Trie(Space& space) : space_{space} {
    for (Index half = 0; half < 2; ++half) quad(0, half) = {};
    __syncthreads();
  }

  [[nodiscard]] __device__ Index nodes() const { return nodes_; }

  /// Begins a level, and returns the number of bits in its digits.
  __device__ Index descend() {
    level_ ^= 1;
    return digit_bits_ = __clz(nodes_ - 1) - __clz(most_keys * warp_size - 1);
  }

  /// Returns the bitmap position of the digit at the top of `key`, and sets that bit if `marked`. A duplicate of
  /// another key need not be marked.
  __device__ Index mark(Index node, Index key, bool marked) const {
    const Index place = __funnelshift_l(key, node, digit_bits_);
    if (marked) atomicOr(&space_.masks[level_][place / warp_size], 1U << place % warp_size);
    return place;
  }

  /// All threads call this between marking and asking for nodes.
  __device__ void count_marks() {
    __syncthreads();
    // Each thread has four words in each half of the bitmap, and the halves' counts share one sum.
    Index before[4];
    Index count = 0;
    const uint4 low = quad(level_, 0);
    const uint4 high = quad(level_, 1);
    const uint2 pairs[]{{low.x, high.x}, {low.y, high.y}, {low.z, high.z}, {low.w, high.w}};
    for (Index i = 0; const uint2 pair : pairs) {
      before[i++] = count;
      count += __popc(pair.x) + (__popc(pair.y) << 16);
    }
    for (Index half = 0; half < 2; ++half) quad(level_ ^ 1, half) = {};
    const Sums sums = block_sums(count, space_.warp_totals);
    for (Index& both : before) both += sums.before + (sums.total << 16);
    auto* ranks = reinterpret_cast<uint2*>(space_.ranks) + threadIdx.x;
    ranks[0] = {__byte_perm(before[0], before[1], 0x5410), __byte_perm(before[2], before[3], 0x5410)};
    ranks[Threads] = {__byte_perm(before[0], before[1], 0x7632), __byte_perm(before[2], before[3], 0x7632)};
    nodes_ = (sums.total & 0xffff) + (sums.total >> 16);
    __syncthreads();
  }

  [[nodiscard]] __device__ Index node_at(Index place) const {
    return space_.ranks[place / warp_size] + bits_below(space_.masks[level_][place / warp_size], place % warp_size);
  }

  /// `node` belongs to the previous level.
  [[nodiscard]] __device__ Index first_child(Index node) const {
    return space_.ranks[(node << digit_bits_) / warp_size];
  }

 private:
  __device__ uint4& quad(Index level, Index half) const {
    return reinterpret_cast<uint4*>(space_.masks[level])[half * Threads + threadIdx.x];
  }

  Space& space_;
  Index nodes_ = 1;
  Index level_ = 1;
  Index digit_bits_ = 0;
};

}  // namespace seedjudge::sparse
