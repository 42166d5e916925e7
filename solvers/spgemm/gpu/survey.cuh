#pragma once

#include "solvers/spgemm/gpu/clustered_rows.cuh"
#include "solvers/spgemm/gpu/cut_rows.cuh"
#include "solvers/spgemm/gpu/packed_rows.cuh"
#include "solvers/spgemm/gpu/tiny_rows.cuh"

// Chooses each row's method, and counts the entries of the tiny, short and clustered rows. One thread examines each row
// first, and passes it to a warp or a block if it has many factors. All thresholds between methods are here.
namespace seedjudge::spgemm {

/// A row with at most this many products is faster in a tile than with its own warp.
inline constexpr Index most_plain_products = 160;

/// A warp holds a short row's factors in its lanes.
__device__ inline bool is_short(Index factors, Index products) {
  return products > most_plain_products && products <= most_short_products && factors <= warp_size;
}

/// A clustered row's warp adds its factors one by one, so they must not be too short.
__device__ inline bool may_be_clustered(Index factors, Index products) {
  return products > most_short_products && factors <= most_clustered_factors && products >= 4 * factors;
}

/// A clustered row must also have few words for its products, or its hash table costs more than a tile.
inline constexpr Index least_products_per_word = 12;

/// A dense row's block has a barrier after each factor, so those must be longer.
__device__ inline bool has_long_factors(Index factors, Index products) { return products / 16 >= factors; }

/// What the survey has found so far.
struct Tally {
  Index any_tiny;
  Index packed_by_threads;
  Index for_warps;
  Index for_blocks;
  Index trials;  ///< The sampled rows that might be clustered. `successes` counts those that were.
  Index successes;
  Index longest_clustered;
  Index any_short;
  Index heavy;
  unsigned long long heavy_products;
  PackedTally packed;
  Index dense;
  Index sorted;
  /// Counts the cut rows in the high half and their pieces in the low half, so that one atomic add numbers both in the
  /// same order.
  unsigned long long cut;
};

struct Survey {
  Pattern a;
  Pattern b;
  Method* methods;
  Index* lengths;  ///< For a packed row, its products. For a heavy row, zero.
  Tally* tally;

  __device__ void settle(Index row, Method method, Index length) const { methods[row] = method, lengths[row] = length; }

  /// The team's threads must agree on the row.
  template <class Team>
  [[nodiscard]] __device__ Index count_products(Extent factors) const {
    Index count = 0;
#pragma unroll 8
    for (Index at = factors.begin + Team::rank(); at < factors.end; at += Team::size())
      count += b.row(a.columns[at]).size();
    return team_total(Team{}, count);
  }

  template <class Team>
  [[nodiscard]] __device__ Extent find_columns(Extent factors) const {
    Extent columns{no_index, 0};
#pragma unroll 4
    for (Index at = factors.begin + Team::rank(); at < factors.end; at += Team::size())
      if (const Extent factor = b.row(a.columns[at]); factor.size() > 0)
        columns = {min(columns.begin, b.columns[factor.begin]), max(columns.end, b.columns[factor.end - 1] + 1)};
    return {~team_max(Team{}, ~columns.begin), team_max(Team{}, columns.end)};
  }

  template <class Team>
  __device__ void list_heavy(Index row, Index products, HeavyRow* heavy) const {
    const Extent factors = a.row(row);
    // A row that can only be sorted needs no bounds.
    const bool bounded = factors.size() <= tile_factors || has_long_factors(factors.size(), products);
    const Extent columns = bounded ? find_columns<Team>(factors) : Extent{0, b.cols};
    if (Team::rank() > 0 || products == 0) return;
    heavy[atomicAdd(&tally->heavy, 1)] = {row, factors, products, columns};
    atomicAdd(&tally->heavy_products, products);
  }
};

/// A warp's merges take as long as its longest row, which pays only if enough lanes have work. Each lane also loads
/// separately, so rows must have few products unless neighbouring lanes use nearby rows of B.
template <Index Ways>
__device__ bool is_tiny(Extent factors, Index products, const Index* a_columns) {
  constexpr Index most_scattered = 8;
  constexpr Index least_lanes = 6;
  const bool fits = products > 0 && factors.size() <= Ways && products <= max(64U, Ways * Ways);
  const auto follows = [&](Index at) {
    constexpr Index reach = 16;
    const Index inner = fits ? a_columns[at] : 0;
    return inner + reach - __shfl_up_sync(all_lanes, inner, 1) <= 2 * reach && fits;
  };
  const bool first_follows = follows(factors.begin);
  const bool last_follows = follows(factors.end - 1);
  const bool local = 4 * warp_count(first_follows || last_follows).total > warp_count(fits).total;
  const Index work = fits && (local || products <= most_scattered) ? products : 0;
  return warp_total(work) >= least_lanes * warp_max(work) && work > 0;
}

/// Counts the products of rows with up to `most_factors` factors, and lists the rows that need a warp or a block.
template <Index Ways>
__global__ void __launch_bounds__(tiny_threads)
    survey_by_threads(Survey survey, Index most_factors, Index* for_warps, Index* for_blocks) {
  __shared__ Index warp_totals[tiny_threads / warp_size];
  __shared__ Index first_listed;
  const Pattern& a = survey.a;
  const Index row = blockIdx.x * tiny_threads + threadIdx.x;
  const Extent factors = row < a.rows ? a.row(row) : Extent{};
  const bool measured = factors.size() <= max(Ways, most_factors);
  Merge<Ways> merge{measured ? factors : Extent{}, a.columns, survey.b};
  Index products = merge.products();
  if (measured)
    for (Index at = factors.begin + Ways; at < factors.end; at += Ways)
      products += Merge<Ways>{{at, factors.end}, a.columns, survey.b}.products();

  const bool tiny = is_tiny<Ways>(factors, products, a.columns);
  const bool for_block = factors.size() > tile_factors;
  const bool for_warp = !for_block && !tiny &&
                        (!measured || products > tile_products || is_short(factors.size(), products) ||
                         may_be_clustered(factors.size(), products));
  const bool packed = !tiny && !for_warp && products > 0;
  const Sums sums = block_sums(Index{for_warp} | Index{packed} << 10 | Index{tiny} << 20, warp_totals);
  if (threadIdx.x == 0) {
    if (sums.total % 1024 > 0) first_listed = atomicAdd(&survey.tally->for_warps, sums.total % 1024);
    if ((sums.total >> 10) % 1024 > 0) atomicAdd(&survey.tally->packed_by_threads, (sums.total >> 10) % 1024);
    if (sums.total >> 20 > 0) survey.tally->any_tiny = 1;
  }
  __syncthreads();
  if (for_warp)
    for_warps[first_listed + sums.before % 1024] = row;
  else if (for_block)
    for_blocks[atomicAdd(&survey.tally->for_blocks, 1)] = row, survey.settle(row, Method::heavy, 0);
  else if (tiny)
    survey.settle(row, Method::tiny, merge.count_columns(survey.b.columns));
  else if (row < a.rows)
    survey.settle(row, packed ? Method::packed : Method::none, products);
}

/// It is costly to try a row that turns out not to be clustered. So one row in `spacing` is tried first, and the others
/// only if enough of that sample were clustered.
template <bool Sample>
__global__ void __launch_bounds__(warps_per_block* warp_size)
    survey_by_warps(Survey survey, const Index* rows, Index count, Index spacing, HeavyRow* heavy) {
  __shared__ union {
    ColumnCounter counter;
    WordTable table;
  } spaces[warps_per_block];
  const Index listed = Warp::in_grid() * (Sample ? spacing : 1);
  if (listed >= count || (!Sample && (listed & (spacing - 1)) == 0)) return;
  auto& space = spaces[Warp::in_block()];
  Tally& tally = *survey.tally;
  const Index row = rows[listed];
  const Extent factors = survey.a.row(row);
  const auto settle = [&](Method method, Index length) {
    if (Warp::rank() == 0) survey.settle(row, method, length);
  };
  const Index at = factors.begin + Warp::rank();
  const Extent first = at < factors.end ? survey.b.row(survey.a.columns[at]) : Extent{};
  Index products = warp_total(first.size());
  if (factors.size() > warp_size) products += survey.count_products<Warp>({factors.begin + warp_size, factors.end});
  // Reading a stale tally from the cache is harmless: it only causes a redundant store or atomic.
  if (is_short(factors.size(), products)) {
    if (Warp::rank() == 0 && __ldca(&tally.any_short) == 0) tally.any_short = 1;
    return settle(Method::short_row, space.counter.count(Chain{first}, survey.b));
  }
  if (may_be_clustered(factors.size(), products) && (Sample || 4 * __ldg(&tally.successes) >= __ldg(&tally.trials))) {
    const bool fits = space.table.collect(factors, survey.a.columns, survey.b,
                                          min(most_clustered_words, products / least_products_per_word));
    const Index length = fits ? space.table.count_columns() : no_index;
    if (Sample && Warp::rank() == 0)
      atomicAdd(&tally.trials, 1), atomicAdd(&tally.successes, length <= most_clustered_entries);
    if (length <= most_clustered_entries) {
      Index* longest = &tally.longest_clustered;
      if (Warp::rank() == 0 && length > __ldca(longest) && length > __ldcg(longest)) atomicMax(longest, length);
      return settle(Method::clustered, length);
    }
  }
  if (products <= tile_products) return settle(products > 0 ? Method::packed : Method::none, products);
  settle(Method::heavy, 0);
  survey.list_heavy<Warp>(row, products, heavy);
}

__global__ void __launch_bounds__(most_block_threads)
    survey_by_blocks(Survey survey, const Index* rows, HeavyRow* heavy) {
  const Index row = rows[blockIdx.x];
  survey.list_heavy<Block>(row, survey.count_products<Block>(survey.a.row(row)), heavy);
}

struct HeavyLists {
  Index* dense;
  CutRow* cut;
  HeavyRow* sorted;
};

/// A dense row's block clears and scans a bitmap of its columns, which must fit in shared memory and be well filled.
/// The block's steps are sequential, so the row must also be a small part of `all_products`.
__device__ inline bool is_dense(const HeavyRow& row, Index bitmap_words, std::uint64_t all_products) {
  constexpr Index most_columns_per_product = 128;
  constexpr Index products_per_step = 256;
  constexpr Index products_elsewhere_per_step = 15'000;
  // A block has slots for about four entries to each word of the largest bitmap.
  const Index parts = divide_up(min(row.products, row.columns.size()), 4 * bitmap_words);
  const std::uint64_t steps = std::uint64_t{row.factors.size()} * parts + row.products / products_per_step;
  return divide_up(row.columns.end, word_bits) - row.columns.begin / word_bits <= bitmap_words &&
         row.columns.size() / most_columns_per_product <= row.products &&
         has_long_factors(row.factors.size(), row.products) && steps <= all_products / products_elsewhere_per_step;
}

/// Each piece does a binary search in every factor, which costs too much if the factors are many and long.
__device__ inline bool is_cut(const HeavyRow& row) {
  return row.factors.size() <= (row.products <= 8 * tile_products ? tile_factors : tile_factors / 4);
}

/// `rows` has a capacity of `most`. `least_products` is an estimate of the whole matrix's number of products.
inline void choose_for_heavy_rows(const HeavyRow* rows, Index most, Index bitmap_words,
                                  unsigned long long least_products, HeavyLists lists, Tally* tally) {
  gpu::for_each(most, [=] __device__(Index i) {
    if (i >= __ldg(&tally->heavy)) return;
    const HeavyRow row = rows[i];
    if (is_dense(row, bitmap_words, max(least_products, tally->heavy_products))) {
      lists.dense[atomicAdd(&tally->dense, 1)] = row.row;
    } else if (is_cut(row)) {
      const auto before = atomicAdd(&tally->cut, 1ULL << 32 | divide_up(row.products, piece_size(row)));
      lists.cut[before >> 32] = {row, static_cast<Index>(before)};
    } else {
      lists.sorted[atomicAdd(&tally->sorted, 1)] = row;
    }
  });
}

}  // namespace seedjudge::spgemm
