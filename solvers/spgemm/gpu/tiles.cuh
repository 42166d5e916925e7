#pragma once

#include <bit>

#include "solvers/sparse/trie.cuh"
#include "solvers/spgemm/gpu/ordered_sums.cuh"

// A tile is as many products as a block holds in its registers: several whole rows, or a piece of one. Its threads
// share the products evenly, whatever the lengths of rows and factors, and its cost does not depend on where the
// columns lie.
namespace seedjudge::spgemm {

inline constexpr Index tile_threads = 256;
inline constexpr Index tile_products = Trie<tile_threads>::most_keys;
inline constexpr Index tile_factors = tile_products / 2;
inline constexpr Index products_per_thread = tile_products / tile_threads;

/// A tile as one of its threads sees it.
struct TileView {
  Index rows;
  Index row;  ///< Each of the first `rows` threads has one.
  Extent columns;
};

/// A product's key holds its row's number within the tile in the high bits, and its column in the low bits.
struct TileKeys {
  __device__ explicit TileKeys(const TileView& tile)
      : first_column{tile.columns.begin}, column_bits{bit_width(tile.columns.size() - 1)} {}

  [[nodiscard]] __device__ Index of(Index row, Index column) const {
    return (row << column_bits) + column - first_column;
  }
  [[nodiscard]] __device__ Index row(Index key) const { return key >> column_bits; }
  [[nodiscard]] __device__ Index column(Index key) const { return first_column + (key & ((1U << column_bits) - 1)); }

  Index first_column;
  Index column_bits;
};

/// A factor that has products in the tile.
struct alignas(8) TileFactor {
  Index shift;  ///< Adding this to a product's number gives its entry of B.
  std::uint16_t row;
  std::uint16_t ordinal;  ///< Its place in its row of A, which is the order of the sums.
};

/// Concatenates a tile's factors, so that each product finds its factor in constant time.
struct TileLayout {
  static constexpr Index factors_per_thread = tile_factors / tile_threads;

  TileFactor factors[tile_factors];
  /// For each group of 32 products, `rank` is the factor of the first, and `mask` marks the later ones that begin a
  /// factor.
  RankedWord owners[tile_products / warp_size];
  Index row_starts[tile_threads + 1];
  Index row_shifts[tile_threads];
  Index warp_totals[2][tile_threads / warp_size];

  /// Returns the number of products. Calls keep(number, entry of A) for each factor that has any.
  template <class Tiles, class Keep>
  __device__ Index lay_out(const TileView& tile, Extent row, const Index* a_columns, const Pattern& b, Keep keep) {
    const Sums entries = block_sums(row.size(), warp_totals[0]);
    row_starts[threadIdx.x + 1] = entries.before + row.size();
    row_shifts[threadIdx.x] = row.begin - entries.before;
    if (threadIdx.x == 0) row_starts[0] = 0;
    if (threadIdx.x < tile_products / warp_size) owners[threadIdx.x].mask = 0;
    __syncthreads();

    const Index share = divide_up(entries.total, tile_threads);
    const Index first = threadIdx.x * share;
    const Index count = first < entries.total ? min(share, entries.total - first) : 0;
    Index rows[factors_per_thread];
    Index inner[factors_per_thread];
    Extent extents[factors_per_thread]{};
    Index current = count > 0 ? first_where(tile.rows - 1, [&](Index i) { return row_starts[i + 1] > first; }) : 0;
#pragma unroll
    for (Index i = 0; i < factors_per_thread; ++i)
      if (i < count) {
        rows[i] = current += row_starts[current + 1] <= first + i;
        inner[i] = __ldg(a_columns + (first + i + row_shifts[current]));
      }
#pragma unroll
    for (Index i = 0; i < factors_per_thread; ++i)
      if (i < count) extents[i] = b.row(inner[i]);
    // The products are counted in the low half, and the factors that have any in the high half.
    Index both = 0;
#pragma unroll
    for (Extent& extent : extents) {
      if constexpr (Tiles::are_pieces) extent = b.clip(extent, tile.columns);
      both += extent.size() + (Index{extent.size() > 0} << 16);
    }
    const Sums sums = block_sums(both, warp_totals[1]);
    Index start = sums.before & 0xffff;
#pragma unroll
    for (Index i = 0, number = sums.before >> 16; i < factors_per_thread; ++i) {
      if (extents[i].size() == 0) continue;
      factors[number] = {extents[i].begin - start, static_cast<std::uint16_t>(rows[i]),
                         static_cast<std::uint16_t>(first + i - row_starts[rows[i]])};
      keep(number, first + i + row_shifts[rows[i]]);
      if (start % warp_size != 0) atomicOr(&owners[start / warp_size].mask, 1U << start % warp_size);
      const Index end = start + extents[i].size();
#pragma unroll 1
      for (Index word = divide_up(start, warp_size); word * warp_size < end; ++word) owners[word].rank = number;
      start = end;
      ++number;
    }
    __syncthreads();
    return sums.total & 0xffff;
  }

  [[nodiscard]] __device__ Index owner_of(Index product) const {
    const RankedWord word = owners[product / warp_size];
    return word.rank + __popc(word.mask << (warp_size - 1 - product % warp_size));
  }
};

/// Calls visit(i, number) for this thread's share of a full tile.
template <class Visit>
__device__ __forceinline__ void for_all_mine(Visit visit) {
#pragma unroll
  for (Index i = 0; i < products_per_thread; ++i) visit(i, i * tile_threads + threadIdx.x);
}

/// The same for the numbers below `count`.
template <class Visit>
__device__ __forceinline__ void for_my_share(Index count, Visit visit) {
  for_all_mine([&](Index i, Index number) {
    if (number < count) visit(i, number);
  });
}

/// Counts the distinct keys of each row, in rounds. The products write their numbers to a hash table, and the one that
/// remains in a slot counts its key. The products of other keys retry with another hash.
template <class Tiles>
__global__ void __launch_bounds__(tile_threads, resident_blocks(tile_threads, 1536))
    count_tiles(Pattern a, Pattern b, Tiles tiles, Index* lengths) {
  constexpr Index slot_bits = std::bit_width(tile_products) + 1;
  __shared__ union {
    TileLayout layout;
    std::uint16_t winners[1 << slot_bits];
  } space;
  __shared__ Index all_keys[tile_products];
  __shared__ Index counts[tile_threads];
  const TileView tile = tiles.view(b.cols);
  const bool has_row = threadIdx.x < tile.rows;
  counts[threadIdx.x] = 0;
  const Index products = space.layout.template lay_out<Tiles>(tile, has_row ? a.row(tile.row) : Extent{}, a.columns, b,
                                                              [](Index, Index) {});

  const TileKeys tile_keys{tile};
  Index keys[products_per_thread];
  Index open = 0;
  if (products > 0) {
#pragma unroll
    for (Index i = 0, number = threadIdx.x; i < products_per_thread; ++i, number += tile_threads) {
      const Index product = min(number, products - 1);
      const TileFactor factor = space.layout.factors[space.layout.owner_of(product)];
      keys[i] = tile_keys.of(factor.row, __ldg(b.columns + (product + factor.shift)));
    }
    for_all_mine([&](Index i, Index number) { all_keys[number] = keys[i]; });
    open = (1U << (products + tile_threads - 1 - threadIdx.x) / tile_threads) - 1;
  }
  for (Index multiplier = golden_ratio; __syncthreads_or(open); multiplier *= golden_ratio) {
    const auto for_each_open = [&](auto visit) {
      if (open != 0)
        for_all_mine([&](Index i, Index number) {
          if ((open & 1 << i) != 0) visit(i, number, space.winners[keys[i] * multiplier >> (32 - slot_bits)]);
        });
    };
    for_each_open([](Index /*i*/, Index number, std::uint16_t& winner) { winner = number; });
    __syncthreads();
    for_each_open([&](Index i, Index number, Index winner) {
      if (winner == number) atomicAdd(&counts[tile_keys.row(keys[i])], 1);
      if (all_keys[winner] == keys[i]) open ^= 1 << i;
    });
  }
  if (has_row) tiles.set_length(tile.row, counts[threadIdx.x], lengths);
}

/// `run` must not be empty.
template <class T>
__device__ T sum_of(const T* terms, Extent run) {
  T sum = T{0} + terms[run.begin++];
#pragma unroll 1
  for (; run.begin + 4 <= run.end; run.begin += 4)
    sum = sum + terms[run.begin] + terms[run.begin + 1] + terms[run.begin + 2] + terms[run.begin + 3];
#pragma unroll 1
  for (; run.begin < run.end; ++run.begin) sum += terms[run.begin];
  return sum;
}

/// Ranks the products by key, and then by ordinal, which makes each sum's terms contiguous and in order.
template <class T, class Tiles>
__global__ void __launch_bounds__(tile_threads, resident_blocks(tile_threads, 1280))
    fill_tiles(Operands<T> c, Tiles tiles) {
  __shared__ union {
    struct {
      TileLayout layout;
      T scales[tile_factors];
    } gathering;
    Trie<tile_threads>::Space trie;
    T terms[tile_products];
  } space;
  __shared__ Index entry_keys[tile_products];
  /// Holds each product's ordinal, and later where each entry's terms begin. A thread owns the same elements in both
  /// uses.
  __shared__ std::uint16_t ordinals_then_starts[tile_products + 1];
  __shared__ Index row_shifts[tile_threads];
  __shared__ Index warp_totals[tile_threads / warp_size];
  __shared__ Index ordinal_mask;

  const TileView tile = tiles.view(c.b.cols);
  const bool has_row = threadIdx.x < tile.rows;
  const Extent row = has_row ? c.row_of_a(tile.row) : Extent{};
  const Extent target = has_row ? tiles.target(c.row_of_c(tile.row)) : Extent{};
  if (threadIdx.x == 0) ordinal_mask = 1;
  const auto [entries_before, entries] = block_sums(target.size(), warp_totals);
  if (entries == 0) return;
  row_shifts[threadIdx.x] = target.begin - entries_before;
  if (const Index mask = warp_or(has_row ? row.size() - 1 : 0); Warp::rank() == 0) atomicOr(&ordinal_mask, mask);
  auto& [layout, scales] = space.gathering;
  const Index products = layout.template lay_out<Tiles>(
      tile, row, c.a.columns, c.pattern_of_b(),
      [&, scales = scales](Index number, Index at) { scales[number] = __ldg(c.a.values + at); });

  // Threads past the end repeat the last product, so that no branch prevents the loads from overlapping.
  const TileKeys tile_keys{tile};
  Index keys[products_per_thread];
  T terms[products_per_thread];
#pragma unroll
  for (Index i = 0, number = threadIdx.x; i < products_per_thread; ++i, number += tile_threads) {
    const Index product = min(number, products - 1);
    const Index owner = layout.owner_of(product);
    const TileFactor factor = layout.factors[owner];
    keys[i] = tile_keys.of(factor.row, __ldg(c.b.columns + (product + factor.shift)));
    terms[i] = scales[owner] * __ldg(c.b.values + (product + factor.shift));
    ordinals_then_starts[number] = factor.ordinal;
  }
  __syncthreads();

  Trie<tile_threads> trie{space.trie};
  Index nodes[products_per_thread]{};
  const auto descend = [&](Index& used_bits) {
    const Index digit_bits = trie.descend();
    for_all_mine(
        [&](Index i, Index number) { nodes[i] = trie.mark(nodes[i], keys[i] << used_bits, number < products); });
    trie.count_marks();
    for (Index& node : nodes) node = trie.node_at(node);
    used_bits += digit_bits;
  };
  for (Index used_bits = __clz(tile.rows - 1) - tile_keys.column_bits; trie.nodes() < entries;) descend(used_bits);
  for_my_share(products, [&](Index i, Index) { entry_keys[nodes[i]] = keys[i]; });

  std::uint16_t* const starts = ordinals_then_starts;
  if (entries < products) {
    for_all_mine([&](Index i, Index number) {
      keys[i] = ordinals_then_starts[number];
      starts[number] = number < entries ? number : products;
    });
    for (Index used_bits = __clz(ordinal_mask); trie.nodes() < products;) {
      descend(used_bits);
      for_my_share(entries, [&](Index, Index entry) { starts[entry] = trie.first_child(starts[entry]); });
    }
  }
  __syncthreads();
  for_my_share(products, [&](Index i, Index) { space.terms[nodes[i]] = terms[i]; });
  __syncthreads();

#pragma unroll 2
  for (Index entry = threadIdx.x; entry < entries; entry += tile_threads) {
    const T sum =
        entries == products ? T{0} + space.terms[entry] : sum_of(space.terms, {starts[entry], starts[entry + 1]});
    const Index key = entry_keys[entry];
    const Index at = entry + row_shifts[tile_keys.row(key)];
    __stcs(c.columns + at, tile_keys.column(key));
    __stcs(c.values + at, sum);
  }
}

}  // namespace seedjudge::spgemm
