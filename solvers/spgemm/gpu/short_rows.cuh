#pragma once

#include "solvers/spgemm/gpu/ordered_sums.cuh"

// One warp computes a short row, by sorting its products in registers and adding up those of equal columns.
namespace seedjudge::spgemm {

inline constexpr Index item_bits = 8;
inline constexpr Index most_short_products = 1 << item_bits;

/// The number of products per lane.
inline constexpr Index short_items = most_short_products / warp_size;

/// Counts distinct columns without atomics or probing. In each round, the products write their numbers to a hash table.
/// The one that remains in a slot counts its column, and the products of other columns retry with another hash.
struct ColumnCounter {
  static constexpr Index bits = 11;

  std::uint8_t winners[1 << bits];
  Index columns[most_short_products];

  __device__ Index count(const Chain& products, const Pattern& b) {
    Index mine[short_items];
    bool open[short_items];
#pragma unroll
    for (Index i = 0; i < short_items; ++i) mine[i] = b.columns[products.link(i * warp_size).position];
#pragma unroll
    for (Index i = 0, item = Warp::rank(); i < short_items; ++i, item += warp_size) {
      columns[item] = mine[i];
      open[i] = item < products.size();
    }
    Index settled = 0;
    bool any_open = true;
    for (Index multiplier = golden_ratio; __any_sync(all_lanes, any_open); multiplier *= golden_ratio) {
      const auto slot = [&](Index i) -> std::uint8_t& { return winners[mine[i] * multiplier >> (32 - bits)]; };
#pragma unroll
      for (Index i = 0; i < short_items; ++i)
        if (open[i]) slot(i) = i * warp_size + Warp::rank();
      __syncwarp();
      any_open = false;
#pragma unroll
      for (Index i = 0; i < short_items; ++i) {
        const Index winner = open[i] ? slot(i) : most_short_products;
        settled += winner == i * warp_size + Warp::rank();
        open[i] = open[i] && columns[winner] != mine[i];
        any_open |= open[i];
      }
      __syncwarp();
    }
    return warp_sums(settled).total;
  }
};

/// A bitonic network. Afterwards lane l has the keys of ranks l·Items to (l + 1)·Items - 1.
template <class Key, Index Items>
__device__ __forceinline__ void warp_sort(Key (&keys)[Items]) {
#pragma unroll
  for (Index run = 2; run <= Items * warp_size; run *= 2) {
#pragma unroll
    for (Index gap = run / 2; gap > 0; gap /= 2) {
      // A merge begins by comparing mirror images, so that every comparison puts the lesser key first.
      const Index partner = gap == run / 2 ? run - 1 : gap;
      Key others[Items];
#pragma unroll
      for (Index i = 0; i < Items; ++i) {
        others[i] = keys[i ^ partner % Items];
        if (gap >= Items) others[i] = __shfl_xor_sync(all_lanes, others[i], partner / Items);
      }
#pragma unroll
      for (Index i = 0; i < Items; ++i) {
        const bool first = (gap >= Items ? Warp::rank() & gap / Items : i & gap) == 0;
        keys[i] = first ? min(keys[i], others[i]) : max(keys[i], others[i]);
      }
    }
  }
}

/// A key is a column and then the number of a product, so sorting leaves each column's products in order of k.
template <class T, class Key>
struct alignas(16) ShortRow {
  Key keys[most_short_products];
  T products[most_short_products];

  __device__ void sort(const Chain& chain, T factor, const CsrView<T>& b) {
    Index columns[short_items];
    T values[short_items];
#pragma unroll
    for (Index i = 0; i < short_items; ++i) {
      const Chain::Link link = chain.link(i * warp_size);
      columns[i] = __ldg(b.columns + link.position);
      values[i] = __shfl_sync(all_lanes, factor, link.owner) * __ldg(b.values + link.position);
    }
    Key mine[short_items];
#pragma unroll
    for (Index i = 0, item = Warp::rank(); i < short_items; ++i, item += warp_size) {
      mine[i] = item < chain.size() ? Key{columns[i]} << item_bits | item : ~Key{0};
      products[item] = values[i];
    }
    warp_sort(mine);
    for (Index i = 0; i < short_items; ++i) keys[Warp::rank() * short_items + i] = mine[i];
    __syncwarp();
  }

  __device__ void store(Index size, Index length, Index* columns, T* values) const {
    const auto column_at = [&](Index i) { return static_cast<Index>(keys[i] >> item_bits); };
    const auto product_at = [&](Index i) { return products[keys[i] % most_short_products]; };
    if (length == size) {
#pragma unroll
      for (Index step = 0, i = Warp::rank(); step < short_items; ++step, i += warp_size) {
        if (i >= size) break;
        __stcs(columns + i, column_at(i));
        __stcs(values + i, T{0} + product_at(i));
      }
      return;
    }
    for (Index start = 0, stored = 0; start < size; start += warp_size) {
      const Index i = start + Warp::rank();
      const bool leads = i < size && (i == 0 || column_at(i - 1) != column_at(i));
      const Sums leaders = warp_count(leads);
      if (leads) {
        T sum = 0;
        for (Index same = i; same < size && column_at(same) == column_at(i); ++same) sum += product_at(same);
        columns[stored + leaders.before] = column_at(i);
        values[stored + leaders.before] = sum;
      }
      stored += leaders.total;
    }
  }

  __device__ void fill(const Operands<T>& c, Index row) {
    const Index start = c.offsets[row];
    const Index length = c.offsets[row + 1] - start;
    Extent extent{};
    T factor = 0;
    if (const Index at = c.a.offsets[row] + Warp::rank(); at < c.a.offsets[row + 1]) {
      extent = c.row_of_b(at);
      factor = c.a.values[at];
    }
    const Chain chain{extent};
    factor = chain.by_owner(factor);
    sort(chain, factor, c.b);
    store(chain.size(), length, c.columns + start, c.values + start);
  }
};

/// A warp for each of the listed rows.
template <class T, class Key>
__global__ void fill_short_rows(Operands<T> c, const Index* rows, Index count, const Method* methods) {
  __shared__ ShortRow<T, Key> spaces[warps_per_block];
  if (Warp::in_grid() >= count) return;
  const Index row = __shfl_sync(all_lanes, rows[Warp::in_grid()], 0);
  if (methods[row] == Method::short_row) spaces[Warp::in_block()].fill(c, row);
}

}  // namespace seedjudge::spgemm
