#pragma once

#include "solvers/spgemm/gpu/short_rows.cuh"

// A clustered row has its columns in a few 32-column bitmap words, however far apart. One warp computes it, and keeps
// the words in a hash table.
namespace seedjudge::spgemm {

inline constexpr Index most_clustered_words = 128;
inline constexpr Index most_clustered_entries = 1024;
/// A longer row of A needs a whole block.
inline constexpr Index most_clustered_factors = 256;

struct alignas(16) WordTable {
  static constexpr Index bits = 8;
  static constexpr Index size = 1 << bits;
  static_assert(most_clustered_words + Chain::chunk <= size,
                "a whole chunk is added before the table is found too full");

  Index indices[size];
  RankedWord words[size];

  __device__ static Index home_of(Index index) { return index * golden_ratio >> (32 - bits); }

  /// Adds the words of a row of the product, and returns false if there are more than `most`.
  __device__ bool collect(Extent row, const Index* a_columns, const Pattern& b, Index most = most_clustered_words) {
    for (Index slot = Warp::rank(); slot < size; slot += warp_size) indices[slot] = no_index, words[slot] = {};
    __syncwarp();
    Index held = 0;
    for (; row.begin < row.end; row.begin += warp_size) {
      const Index at = row.begin + Warp::rank();
      const Chain chain{at < row.end ? b.packed_row(a_columns[at]) : Extent{}};
      for (Index first = 0; first < chain.size(); first += Chain::chunk) {
        chain.visit_words(first, b, [&](Word word, bool live) { held += warp_count(live && add(word)).total; });
        if (held > most) return false;
      }
    }
    __syncwarp();
    return true;
  }

  /// Says whether the word is new.
  __device__ bool add(Word word) {
    for (Index slot = home_of(word.index);; slot = (slot + 1) % size) {
      const Index found = atomicCAS(&indices[slot], no_index, word.index);
      if (found != no_index && found != word.index) continue;
      atomicOr(&words[slot].mask, word.mask);
      return found == no_index;
    }
  }

  /// The word must be in the table.
  __device__ RankedWord& find(Index index) {
    Index slot = home_of(index);
    while (indices[slot] != index) slot = (slot + 1) % size;
    return words[slot];
  }

  [[nodiscard]] __device__ Index count_columns() const {
    Index count = 0;
    for (Index slot = Warp::rank(); slot < size; slot += warp_size) count += __popc(words[slot].mask);
    return warp_sums(count).total;
  }
};

template <class T>
struct ClusteredRow {
  static constexpr Index count_bits = 6;

  WordTable table;
  union {
    /// Each word in use, as its index in the high bits and its number of columns in the low bits.
    alignas(16) Index tallies[most_clustered_words + 4];
    ScaledRow<T> staged[warp_size];
  };

  /// There are so few words that each can find its rank by looking at all the others.
  __device__ void rank_words(Slot<T>* slots) {
    Index held = 0;
    for (Index slot = Warp::rank(); slot < WordTable::size; slot += warp_size) {
      const bool used = table.indices[slot] != no_index;
      const Sums found = warp_count(used);
      if (used) tallies[held + found.before] = table.indices[slot] << count_bits | __popc(table.words[slot].mask);
      held += found.total;
    }
    if (Warp::rank() < 4) tallies[held + Warp::rank()] = 0;
    __syncwarp();
    for (Index i = Warp::rank(); i < held; i += warp_size) {
      const Index mine = tallies[i];
      const auto if_earlier = [&](Index tally) { return tally < mine ? tally % (1 << count_bits) : 0; };
      Index rank = 0;
      for (Index other = 0; other < held; other += 4) {
        const uint4 four = *reinterpret_cast<const uint4*>(tallies + other);
        rank += if_earlier(four.x) + if_earlier(four.y) + if_earlier(four.z) + if_earlier(four.w);
      }
      RankedWord& word = table.find(mine >> count_bits);
      word.rank = rank;
      list_columns({mine >> count_bits, word.mask}, slots + rank);
    }
  }

  template <bool ShortFactors>
  __device__ void fill(const Operands<T>& c, Index row, const Pattern& b, Slot<T>* slots) {
    const Index start = c.offsets[row];
    const Index length = c.offsets[row + 1] - start;
    table.collect(c.row_of_a(row), c.a.columns, b);
    rank_words(slots);
    store_columns<Warp>(slots, length, c.columns + start);
    const auto place_of = [&](Index column) { return RankedWord{table.find(column / word_bits)}.place_of(column); };
    if constexpr (ShortFactors)
      sum_in_turns(c, c.row_of_a(row), slots, place_of);
    else
      sum_in_order<Warp, /*Depth=*/4>(
          c, c.row_of_a(row), slots, staged, warp_size, [](Extent whole) { return whole; }, place_of);
#pragma unroll 2
    for (Index i = Warp::rank(); i < length; i += warp_size) __stcs(c.values + start + i, slots[i].sum);
  }
};

/// A warp for each of the listed rows.
template <class T, bool ShortFactors>
__global__ void __launch_bounds__(warps_per_block* warp_size, 8)
    fill_clustered_rows(Operands<T> c, Pattern b, const Index* rows, Index count, const Method* methods,
                        Index most_slots) {
  __shared__ ClusteredRow<T> spaces[warps_per_block];
  if (Warp::in_grid() >= count) return;
  const Index row = __shfl_sync(all_lanes, rows[Warp::in_grid()], 0);
  const Index warp = Warp::in_block();
  Slot<T>* slots = dynamic_shared<Slot<T>>() + __shfl_sync(all_lanes, warp * most_slots, 0);
  if (methods[row] == Method::clustered) spaces[warp].template fill<ShortFactors>(c, row, b, slots);
}

}  // namespace seedjudge::spgemm
