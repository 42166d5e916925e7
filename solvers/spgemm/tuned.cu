// Counts each row of the product, allocates exactly that, and fills it in. Rows are of three kinds, each with a header
// of its own. Every sum is made in order unless it is provably exact, so the bits are those of the CPU.

#include <array>

#include "challenges/spgemm/instance.hpp"
#include "solvers/sparse/offsets.hpp"
#include "solvers/spgemm/clustered_rows.cuh"
#include "solvers/spgemm/kernels.hpp"
#include "solvers/spgemm/long_rows.cuh"

namespace seedjudge::spgemm {
namespace {

enum class Kind : std::uint8_t { empty, short_row, clustered, long_row };

constexpr Index rows_per_block = 4;

Grid warp_per_row(Index rows, std::size_t shared_bytes = 0) {
  return {divide_up(rows, rows_per_block), rows_per_block * warp_size, shared_bytes};
}

/// Finds each row's kind, and the length of all but the long ones.
__global__ void count_warp_rows(Pattern a, Pattern b, Kind* kinds, Index* lengths) {
  __shared__ union {
    ColumnCounter counter;
    WordTable table;
  } spaces[rows_per_block];
  const Index row = Warp::in_grid();
  if (row >= a.rows) return;
  auto& space = spaces[Warp::in_block()];
  const Extent factors = a.row(row);
  const auto settle = [&](Kind kind, Index length) {
    if (Warp::rank() == 0) kinds[row] = kind, lengths[row] = length;
  };
  if (factors.end - factors.begin <= warp_size) {
    const Index at = factors.begin + Warp::rank();
    const Chain products{at < factors.end ? b.row(a.columns[at]) : Extent{}};
    if (products.size() == 0) return settle(Kind::empty, 0);
    if (products.size() <= most_short_products) return settle(Kind::short_row, space.counter.count(products, b));
  }
  if (factors.end - factors.begin <= most_clustered_factors && space.table.collect(factors, a.columns, b))
    if (const Index length = space.table.count_columns(); length <= most_clustered_entries)
      return settle(length > 0 ? Kind::clustered : Kind::empty, length);
  settle(Kind::long_row, 0);
}

template <class T, class Key>
__global__ void fill_short_rows(Operands<T> c, const Kind* kinds) {
  __shared__ ShortRow<T, Key> spaces[rows_per_block];
  const Index row = Warp::in_grid();
  auto& space = spaces[Warp::in_block()];
  if (row < c.a.rows && kinds[row] == Kind::short_row) space.fill(c, row);
}

template <class T>
__global__ void __launch_bounds__(rows_per_block* warp_size, 8)
    fill_clustered_rows(Operands<T> c, Pattern b, const Kind* kinds, Index most_slots) {
  __shared__ ClusteredRow<T> spaces[rows_per_block];
  const Index row = Warp::in_grid();
  const Index warp = Warp::in_block();
  Slot<T>* slots = dynamic_shared<Slot<T>>() + __shfl_sync(all_lanes, warp * most_slots, 0);
  if (row < c.a.rows && kinds[row] == Kind::clustered) spaces[warp].fill(c, row, b, slots);
}

Pattern pattern_of(const DeviceMatrix& matrix) {
  return {matrix.rows, matrix.cols, matrix.row_index.data(), matrix.columns.data()};
}

/// B's pattern, packed unless rows are so short on average that few would use it.
struct PackedPattern {
  PackedPattern(const DeviceMatrix& a, const DeviceMatrix& b) : view{pattern_of(b)} {
    if (1.0 * a.entries * b.entries <= 1.0 * most_short_products * a.rows * b.rows) return;
    words = gpu::Buffer<Word>(b.entries);
    ends = gpu::Buffer<Index>(b.rows);
    launch(pack_rows, warp_per_row(b.rows), view, words.data(), ends.data());
    view.words = words.data();
    view.word_ends = ends.data();
  }

  Pattern view;
  gpu::Buffer<Word> words;
  gpu::Buffer<Index> ends;
};

struct Census {
  Index longest_short;
  Index longest_clustered;
  Index long_rows;
};

/// Also lists the long rows.
Census take_census(const gpu::Buffer<Kind>& kinds, const Index* lengths, Index* long_rows) {
  const auto census = gpu::Buffer<Census>::zeros(1);
  gpu::for_each(kinds.size(), [=, kinds = kinds.data(), census = census.data()] __device__(Index row) {
    Index* longest = kinds[row] == Kind::short_row ? &census->longest_short : &census->longest_clustered;
    if (kinds[row] == Kind::long_row)
      long_rows[atomicAdd(&census->long_rows, 1)] = row;
    else if (lengths[row] > __ldcg(longest))
      atomicMax(longest, lengths[row]);
  });
  return census.read(0);
}

/// The words in one window of a long row's bitmap, which may take a quarter of a block's shared memory.
template <class Cell>
Index window_words(Index cols) {
  return std::min<Index>(divide_up(cols, word_bits), shared_memory_limit() / 4 / sizeof(Cell));
}

/// How long rows share a multiprocessor. Each tier has half as many blocks on one as the tier before, with twice the
/// threads and shared memory. The last is for rows that fit none, and differs only in being started first.
struct Tiers {
  static constexpr Index count = 5;

  Tiers(Index cols, std::size_t slot_bytes) : words{window_words<RankedWord>(cols)} {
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

/// Each tier has a stream, which lasts as long as the process.
cudaStream_t stream_of(Index tier) {
  static const auto streams = [] {
    std::array<cudaStream_t, Tiers::count> created{};
    for (cudaStream_t& stream : created) gpu::check(cudaStreamCreate(&stream), "creating a GPU stream");
    return created;
  }();
  return streams[tier];
}

template <class T>
Operands<T> operands_of(const DeviceMatrix& a, const DeviceMatrix& b, const DeviceMatrix& c) {
  return {a.csr<T>(), b.csr<T>(), c.row_index.data(), c.columns.data(), c.values_as<T>()};
}

void count_long(const DeviceMatrix& a, const Pattern& b, RowList list, Grid grid, Index* lengths) {
  const Index words = window_words<BareWord>(b.cols);
  grid.shared_bytes = words * sizeof(BareWord);
  launch(count_long_rows, grid, pattern_of(a), b, list, words, lengths);
}

template <class T>
void fill_long(const Operands<T>& c, const Pattern& b, RowList list, Grid grid, Index words, Index slots,
               Index exact_length) {
  grid.shared_bytes = words * sizeof(RankedWord) + slots * sizeof(T);
  launch(fill_long_rows<T>, grid, c, b, list, words, slots, exact_length);
}

/// The longest that a row of A can be if its sums are to be whole numbers that never round; often zero.
template <class T>
Index find_exact_length(const DeviceMatrix& a, const DeviceMatrix& b) {
  const auto largest = gpu::Buffer<Index>::zeros(2);
  for (Index i = 0; const DeviceMatrix* matrix : {&a, &b})
    gpu::for_each(matrix->entries, [values = matrix->values_as<T>(), out = largest.data() + i++] __device__(Index at) {
      const T size = fabs(values[at]);
      const Index bound = size < exact_limit && size == rint(size) ? static_cast<Index>(size) : no_index;
      if (bound > __ldcg(out)) atomicMax(out, bound);
    });
  const std::vector<Index> bounds = largest.download();
  return exact_limit / (std::uint64_t{std::max(bounds[0], 1U)} * std::max(bounds[1], 1U));
}

template <class T>
void fill_long_by_tier(const Operands<T>& c, const Pattern& b, const Index* long_rows, Index count,
                       Index exact_length) {
  const Tiers tiers{b.cols, sizeof(T)};
  const gpu::Buffer<Index> lists(std::size_t{Tiers::count} * count);
  const auto sizes = gpu::Buffer<Index>::zeros(Tiers::count);
  gpu::for_each(count, [=, offsets = c.offsets, lists = lists.data(), sizes = sizes.data()] __device__(Index i) {
    const Index tier = tiers.of(offsets[long_rows[i] + 1] - offsets[long_rows[i]]);
    lists[tier * count + atomicAdd(&sizes[tier], 1)] = long_rows[i];
  });
  // This waits for all earlier work, so the tiers can start side by side.
  const std::vector<Index> rows_in = sizes.download();
  for (Index tier = Tiers::count; tier-- > 0;)
    fill_long(c, b, {lists.data() + tier * count}, {rows_in[tier], Tiers::threads(tier), 0, stream_of(tier)},
              tiers.words, tiers.slots[tier], exact_length);
  for (Index tier = 0; tier < Tiers::count; ++tier) gpu::check(cudaStreamSynchronize(stream_of(tier)), "multiplying");
}

/// Launches cost more than a small product does, so all its rows are taken for long ones.
template <class T>
DeviceMatrix multiply_small(const DeviceMatrix& a, const DeviceMatrix& b) {
  constexpr Index longest_for_a_warp = 256;
  gpu::Buffer<Index> offsets(a.row_index_size());
  count_long(a, pattern_of(b), {}, {a.rows, Tiers::threads(0)}, offsets.data());
  const CountSummary summary = counts_to_offsets(offsets).read(0);
  DeviceMatrix c = allocate_product(a, b, summary.total, std::move(offsets));
  const Tiers tiers{b.cols, sizeof(T)};
  const Index tier = tiers.of(summary.largest);
  const Index threads = summary.largest <= longest_for_a_warp ? warp_size : Tiers::threads(tier);
  fill_long(operands_of<T>(a, b, c), pattern_of(b), {}, {a.rows, threads}, tiers.words,
            std::min(summary.largest, tiers.slots[tier]), /*exact_length=*/0);
  return c;
}

template <class T>
DeviceMatrix multiply_large(const DeviceMatrix& a, const DeviceMatrix& b) {
  const PackedPattern pattern{a, b};
  gpu::Buffer<Index> offsets(a.row_index_size());
  const gpu::Buffer<Kind> kinds(a.rows);
  const gpu::Buffer<Index> long_rows(a.rows);
  launch(count_warp_rows, warp_per_row(a.rows), pattern_of(a), pattern.view, kinds.data(), offsets.data());
  const Census census = take_census(kinds, offsets.data(), long_rows.data());
  count_long(a, pattern.view, {long_rows.data()}, {census.long_rows, Tiers::threads(1)}, offsets.data());
  const std::uint64_t entries = counts_to_offsets(offsets).read(0).total;

  DeviceMatrix product = allocate_product(a, b, entries, std::move(offsets));
  const Operands<T> c = operands_of<T>(a, b, product);
  if (census.long_rows > 0)
    fill_long_by_tier(c, pattern.view, long_rows.data(), census.long_rows, find_exact_length<T>(a, b));
  if (census.longest_clustered > 0)
    launch(fill_clustered_rows<T>, warp_per_row(a.rows, rows_per_block * census.longest_clustered * sizeof(T)), c,
           pattern.view, kinds.data(), census.longest_clustered);
  if (census.longest_short > 0)
    launch(b.cols <= 1U << (32 - item_bits) ? fill_short_rows<T, Index> : fill_short_rows<T, unsigned long long>,
           warp_per_row(a.rows), c, kinds.data());
  return product;
}

}  // namespace

DeviceMatrix multiply_tuned(const DeviceMatrix& a, const DeviceMatrix& b) {
  constexpr Index small_side = 1 << 14;
  const bool small = std::max(a.rows, b.cols) <= small_side;
  return with_value_type(a.precision,
                         [&]<class T>(T) { return small ? multiply_small<T>(a, b) : multiply_large<T>(a, b); });
}

}  // namespace seedjudge::spgemm
