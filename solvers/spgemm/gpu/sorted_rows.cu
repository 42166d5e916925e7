#include "solvers/spgemm/gpu/sorted_rows.hpp"

#include <thrust/iterator/counting_iterator.h>

#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

#include "solvers/sparse/offsets.hpp"
#include "solvers/sparse/owners.cuh"

namespace seedjudge::spgemm {
namespace {

using namespace sparse;

/// The cached rows may use this fraction of the combined size of the inputs and the result, and so may a batch's
/// scratch space.
constexpr double spare_share = 0.45;
/// Smaller batches would spend their time on launches.
constexpr std::size_t least_batch_bytes = 16 << 20;

/// A key holds the row's number within its batch in the high bits, and the column in the low bits.
Index column_bits_of(Index cols) { return std::bit_width((cols - 1) | 1); }
bool needs_long_keys(std::size_t rows, Index cols) { return rows > std::size_t{1} << (32 - column_bits_of(cols)); }

struct BatchRow {
  Index row;
  Index first_factor;
  Index shift;  ///< Adding this to a factor's number gives its entry of A.
};

template <class T>
struct BatchFactor {
  Index first;  ///< The factor's first entry in B.
  Index row;    ///< The row's number within the batch.
  T scale;
};

template <class T, class Key>
void list_products(CsrView<T> a, CsrView<T> b, const gpu::Buffer<BatchRow>& batch, Index factor_count,
                   Index product_count, Key* keys, T* terms) {
  const gpu::Buffer<BatchFactor<T>> factors(factor_count);
  const gpu::Buffer<Index> starts(factor_count + 1);
  gpu::for_each(factor_count, [=, rows = batch.data(), row_count = batch.size(), factors = factors.data(),
                               starts = starts.data()] __device__(Index factor) {
    const Index row = first_where(row_count, [&](Index i) { return rows[i].first_factor > factor; }) - 1;
    const Index at = factor + rows[row].shift;
    factors[factor] = {b.offsets[a.columns[at]], row, a.values[at]};
    starts[factor] = b.length(a.columns[at]);
  });
  counts_to_offsets(starts);
  const Index column_bits = column_bits_of(b.cols);
  for_each_with_owner(starts.data(), factor_count, product_count,
                      [=, factors = factors.data(), starts = starts.data()] __device__(Index product, Index owner) {
                        const Index at = __ldg(&factors[owner].first) + product - __ldg(starts + owner);
                        keys[product] = Key{__ldg(&factors[owner].row)} << column_bits | __ldg(b.columns + at);
                        terms[product] = __ldg(&factors[owner].scale) * __ldg(b.values + at);
                      });
}

template <class Key>
struct BeginsEntry {
  const Key* keys;

  __device__ bool operator()(Index at) const { return at == 0 || keys[at] != keys[at - 1]; }
};

/// Every lane gets the sum. The additions must be sequential to keep their order, but the loads are parallel and early.
template <class T>
__device__ T sum_as_warp(const T* terms, Extent run) {
  constexpr Index depth = 4;
  const auto load = [&](Index at) { return at + Warp::rank() < run.end ? terms[at + Warp::rank()] : T{0}; };
  T ahead[depth];
  for (Index i = 0; i < depth; ++i) ahead[i] = load(run.begin + i * warp_size);
  T sum = 0;
  for (Index at = run.begin; at < run.end; at += depth * warp_size)
#pragma unroll
    for (Index i = 0; i < depth; ++i) {
      const T mine = ahead[i];
      ahead[i] = load(at + (depth + i) * warp_size);
#pragma unroll
      for (Index lane = 0; lane < warp_size; ++lane) sum += __shfl_sync(all_lanes, mine, lane);
    }
  return sum;
}

/// The terms of each entry, stored contiguously. A whole warp sums an entry with more than `longest_alone` terms.
template <class T>
struct Runs {
  static constexpr Index longest_alone = 128;

  [[nodiscard]] __device__ Extent of(Index entry) const {
    return {starts[entry], entry + 1 < entries ? starts[entry + 1] : products};
  }

  const T* terms;
  const Index* starts;
  Index products;
  Index entries;
};

template <class T>
__global__ void add_long_runs(Runs<T> runs, const Index* count_then_entries, T* sums) {
  if (Warp::in_grid() >= count_then_entries[0]) return;
  const Index entry = count_then_entries[1 + Warp::in_grid()];
  const T sum = sum_as_warp(runs.terms, runs.of(entry));
  if (Warp::rank() == 0) sums[entry] = sum;
}

template <class T, class Key>
void add_runs(const Runs<T>& runs, const Key* keys, Index column_bits, Index* columns, T* sums) {
  const Index most_long = (runs.products - runs.entries) / Runs<T>::longest_alone;
  const auto long_runs = gpu::Buffer<Index>::zeros(1 + most_long);
  gpu::for_each(runs.entries, [=, list = long_runs.data()] __device__(Index entry) {
    const Extent run = runs.of(entry);
    columns[entry] = keys[run.begin] & ((1U << column_bits) - 1);
    if (run.size() > Runs<T>::longest_alone) {
      list[1 + atomicAdd(list, 1)] = entry;
      return;
    }
    T sum = 0;
#pragma unroll 4
    for (Index at = run.begin; at < run.end; ++at) sum += runs.terms[at];
    sums[entry] = sum;
  });
  launch(add_long_runs<T>, warp_for_each(most_long), runs, long_runs.data(), sums);
}

template <class T, class Key>
SortedRows::Entries make_entries(CsrView<T> a, CsrView<T> b, std::span<const HeavyRow> rows, Index* lengths) {
  std::vector<BatchRow> listed;
  Index factors = 0;
  Index products = 0;
  for (const HeavyRow& row : rows) {
    listed.push_back({row.row, factors, row.factors.begin - factors});
    factors += row.factors.size();
    products += row.products;
  }
  const gpu::Buffer<BatchRow> batch{listed};
  const Index column_bits = column_bits_of(b.cols);

  const gpu::Buffer<Key> key_space(2 * std::size_t{products});
  gpu::Buffer<T> term_space[]{gpu::Buffer<T>(products), {}};
  list_products(a, b, batch, factors, products, key_space.data(), term_space[0].data());
  term_space[1] = gpu::Buffer<T>(products);
  cub::DoubleBuffer<Key> keys{key_space.data(), key_space.data() + products};
  cub::DoubleBuffer<T> terms{term_space[0].data(), term_space[1].data()};
  gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, terms, products, 0,
                                           column_bits + std::bit_width(rows.size() - 1));
  });
  term_space[terms.selector ^ 1] = {};

  auto* const starts = reinterpret_cast<Index*>(keys.Alternate());
  const gpu::Buffer<Index> found(1);
  gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, thrust::counting_iterator<Index>{0}, starts, found.data(),
                                 static_cast<int>(products), BeginsEntry<Key>{keys.Current()});
  });
  const Index count = found.read(0);
  SortedRows::Entries made{gpu::Buffer<Index>(rows.size()), gpu::Buffer<Index>(rows.size() + 1),
                           gpu::Buffer<Index>(count), gpu::Buffer<std::byte>(count * sizeof(T))};
  add_runs(Runs<T>{terms.Current(), starts, products, count}, keys.Current(), column_bits, made.columns.data(),
           reinterpret_cast<T*>(made.sums.data()));
  gpu::for_each(rows.size(), [=, batch = batch.data(), names = made.rows.data(), offsets = made.offsets.data(),
                              keys = keys.Current()] __device__(Index i) {
    names[i] = batch[i].row;
    if (i == 0) offsets[0] = 0;
    offsets[i + 1] = first_where(count, [&](Index at) { return keys[starts[at]] >> column_bits > i; });
  });
  if (lengths != nullptr)
    gpu::for_each(rows.size(), [=, names = made.rows.data(), offsets = made.offsets.data()] __device__(Index i) {
      lengths[names[i]] = offsets[i + 1] - offsets[i];
    });
  return made;
}

template <class T>
void place(const SortedRows::Entries& made, const DeviceMatrix& c) {
  const CsrView<T> from{0, 0, made.offsets.data(), made.columns.data(), reinterpret_cast<const T*>(made.sums.data())};
  for_each_with_owner(from.offsets, made.rows.size(), made.columns.size(),
                      [=, rows = made.rows.data(), offsets = c.row_index.data(), columns = c.columns.data(),
                       values = c.values_as<T>()] __device__(Index entry, Index i) {
                        const Index at = __ldg(offsets + __ldg(rows + i)) + entry - __ldg(from.offsets + i);
                        columns[at] = __ldg(from.columns + entry);
                        values[at] = __ldg(from.values + entry);
                      });
}

}  // namespace

SortedRows::SortedRows(const DeviceMatrix& a, const DeviceMatrix& b, std::vector<HeavyRow> rows,
                       const gpu::Buffer<Index>& lengths)
    : a_{a}, b_{b}, rows_{std::move(rows)} {
  if (rows_.empty()) return;
  std::uint64_t entries = total_of(lengths.data(), a.rows);
  for (std::span<const HeavyRow> left = rows_; !left.empty();) {
    const std::size_t taken = batch_size(
        left,
        std::max<double>(least_batch_bytes, spare_share * bytes_with(std::min<std::uint64_t>(entries, max_entries))));
    Batch& batch = batches_.emplace_back(Batch{left.first(taken), make(left.first(taken), lengths.data())});
    entries += batch.entries.columns.size();
    // The product is too large and will be refused, so keep only the count, for the error message.
    if (entries > max_entries) batch.entries = {};
    left = left.subspan(taken);
  }
}

void SortedRows::make_room(std::uint64_t entries) {
  double room = spare_share * bytes_with(entries);
  for (Batch& batch : batches_) {
    room -= batch.entries.columns.size() * sizeof(Index) + batch.entries.sums.size();
    if (room < 0) batch.entries = {};
  }
}

void SortedRows::fill(const DeviceMatrix& c) {
  // The cached batches come first, so their memory is free by the time that the others are recomputed.
  for (Batch& batch : batches_) {
    const Entries entries = batch.entries.columns.size() > 0 ? std::move(batch.entries) : make(batch.rows, nullptr);
    with_value_type(c.precision, [&]<class T>(T) { place<T>(entries, c); });
  }
}

std::size_t SortedRows::batch_size(std::span<const HeavyRow> rows, double room) const {
  // 64-bit keys sort more slowly, so use them only if the batch would otherwise be small.
  constexpr std::uint64_t enough_products = 1 << 22;
  constexpr std::size_t factor_bytes = sizeof(BatchFactor<double>) + sizeof(Index);
  const std::size_t value_bytes = bytes_of(a_.precision);
  std::uint64_t products = 0;
  std::uint64_t factors = 0;
  for (std::size_t taken = 0; taken < rows.size(); ++taken) {
    const bool long_keys = needs_long_keys(taken + 1, b_.cols);
    if (long_keys && !needs_long_keys(taken, b_.cols) && products >= enough_products) return taken;
    products += rows[taken].products;
    factors += rows[taken].factors.size();
    // Two arrays of keys and one of terms are needed throughout. The factors, and later the entries, need memory on top
    // of that.
    const std::uint64_t bytes = products * (2 * (long_keys ? sizeof(std::uint64_t) : sizeof(Index)) + value_bytes) +
                                std::max(factors * factor_bytes, products * (sizeof(Index) + value_bytes));
    if (taken > 0 && (std::max(products, factors) > max_entries || bytes > room)) return taken;
  }
  return rows.size();
}

std::size_t SortedRows::bytes_with(std::uint64_t entries) const {
  return a_.bytes() + (&a_ != &b_ ? b_.bytes() : 0) + entries * (sizeof(Index) + bytes_of(a_.precision));
}

SortedRows::Entries SortedRows::make(std::span<const HeavyRow> rows, Index* lengths) const {
  return with_value_type(a_.precision, [&]<class T>(T) {
    const auto make_with =
        needs_long_keys(rows.size(), b_.cols) ? make_entries<T, std::uint64_t> : make_entries<T, Index>;
    return make_with(a_.csr<T>(), b_.csr<T>(), rows, lengths);
  });
}

}  // namespace seedjudge::spgemm
