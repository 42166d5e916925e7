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

/// The share of the inputs' and the result's size that kept rows may take, and so may the making of a batch.
constexpr double spare_share = 0.4;
/// Smaller batches would spend their time on launches.
constexpr std::size_t least_batch_bytes = 16 << 20;

/// A key is the number of a row in its batch, and then the column.
Index column_bits_of(Index cols) { return std::bit_width((cols - 1) | 1); }

struct BatchRow {
  Index row;
  Index first_factor;
  Index shift;  ///< From the number of a factor to its entry of A.
};

template <class T>
struct BatchFactor {
  Index first;  ///< Entry of B.
  Index row_key;
  T scale;
};

template <class T>
void list_products(CsrView<T> a, CsrView<T> b, const gpu::Buffer<BatchRow>& batch, Index factor_count,
                   Index product_count, Index* keys, T* terms) {
  const gpu::Buffer<BatchFactor<T>> factors(factor_count);
  const gpu::Buffer<Index> starts(factor_count + 1);
  gpu::for_each(factor_count, [=, rows = batch.data(), row_count = batch.size(), bits = column_bits_of(b.cols),
                               factors = factors.data(), starts = starts.data()] __device__(Index factor) {
    const Index row = first_where(row_count, [&](Index i) { return rows[i].first_factor > factor; }) - 1;
    const Index at = factor + rows[row].shift;
    factors[factor] = {b.offsets[a.columns[at]], row << bits, a.values[at]};
    starts[factor] = b.length(a.columns[at]);
  });
  counts_to_offsets(starts);
  for_each_with_owner(starts.data(), factor_count, product_count,
                      [=, factors = factors.data(), starts = starts.data()] __device__(Index product, Index owner) {
                        const Index at = __ldg(&factors[owner].first) + product - __ldg(starts + owner);
                        keys[product] = __ldg(&factors[owner].row_key) | __ldg(b.columns + at);
                        terms[product] = __ldg(&factors[owner].scale) * __ldg(b.values + at);
                      });
}

struct BeginsEntry {
  const Index* keys;

  __device__ bool operator()(Index at) const { return at == 0 || keys[at] != keys[at - 1]; }
};

/// Every lane gets the sum. The order allows no two additions at once, but the loads are made together, and early.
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

/// The terms of each entry, side by side. A sum of more than `longest_alone` is worth a warp.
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

template <class T>
void add_runs(const Runs<T>& runs, const Index* keys, Index* entry_keys, T* sums) {
  const Index most_long = (runs.products - runs.entries) / Runs<T>::longest_alone;
  const auto long_runs = gpu::Buffer<Index>::zeros(1 + most_long);
  gpu::for_each(runs.entries, [=, list = long_runs.data()] __device__(Index entry) {
    const Extent run = runs.of(entry);
    entry_keys[entry] = keys[run.begin];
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

template <class T>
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

  const gpu::Buffer<Index> key_space(2 * std::size_t{products});
  gpu::Buffer<T> term_space[]{gpu::Buffer<T>(products), {}};
  list_products(a, b, batch, factors, products, key_space.data(), term_space[0].data());
  term_space[1] = gpu::Buffer<T>(products);
  cub::DoubleBuffer<Index> keys{key_space.data(), key_space.data() + products};
  cub::DoubleBuffer<T> terms{term_space[0].data(), term_space[1].data()};
  gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, terms, products, 0,
                                           column_bits + std::bit_width(rows.size() - 1));
  });
  term_space[terms.selector ^ 1] = {};

  Index* const starts = keys.Alternate();
  const gpu::Buffer<Index> found(1);
  gpu::with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::If(scratch, bytes, thrust::counting_iterator<Index>{0}, starts, found.data(),
                                 static_cast<int>(products), BeginsEntry{keys.Current()});
  });
  const Index count = found.read(0);
  SortedRows::Entries made{gpu::Buffer<SortedRows::Placed>(rows.size()), gpu::Buffer<Index>(count),
                           gpu::Buffer<std::byte>(count * sizeof(T))};
  add_runs(Runs<T>{terms.Current(), starts, products, count}, keys.Current(), made.keys.data(),
           reinterpret_cast<T*>(made.sums.data()));
  gpu::for_each(
      rows.size(), [=, batch = batch.data(), placed = made.rows.data(), keys = made.keys.data()] __device__(Index i) {
        const Index start = first_where(count, [&](Index at) { return keys[at] >> column_bits >= i; });
        placed[i] = {batch[i].row, start};
        if (lengths != nullptr)
          lengths[batch[i].row] = first_where(count, [&](Index at) { return keys[at] >> column_bits > i; }) - start;
      });
  return made;
}

template <class T>
void place(const SortedRows::Entries& entries, const DeviceMatrix& c) {
  gpu::for_each(entries.keys.size(), [rows = entries.rows.data(), keys = entries.keys.data(),
                                      sums = reinterpret_cast<const T*>(entries.sums.data()),
                                      bits = column_bits_of(c.cols), offsets = c.row_index.data(),
                                      columns = c.columns.data(), values = c.values_as<T>()] __device__(Index i) {
    const SortedRows::Placed placed = rows[keys[i] >> bits];
    const Index at = offsets[placed.row] + i - placed.start;
    columns[at] = keys[i] & ((1U << bits) - 1);
    values[at] = sums[i];
  });
}

}  // namespace

SortedRows::SortedRows(const DeviceMatrix& a, const DeviceMatrix& b, std::vector<HeavyRow> rows,
                       const gpu::Buffer<Index>& lengths)
    : a_{a}, b_{b}, rows_{std::move(rows)} {
  if (rows_.empty()) return;
  const std::size_t most_rows = std::size_t{1} << (32 - column_bits_of(b.cols));
  std::uint64_t entries = total_of(lengths.data(), a.rows);
  for (std::span<const HeavyRow> left = rows_; !left.empty();) {
    const double room = std::max<double>(least_batch_bytes, spare_share * bytes_with(entries));
    std::size_t taken = 0;
    for (std::uint64_t items = 0; taken < std::min(most_rows, left.size()); ++taken) {
      items += std::max(left[taken].products, left[taken].factors.size());
      if (taken > 0 && (items > max_entries || 2 * items * (sizeof(Index) + bytes_of(a.precision)) > room)) break;
    }
    batches_.push_back({left.first(taken), make(left.first(taken), lengths.data())});
    entries += batches_.back().entries.keys.size();
    left = left.subspan(taken);
  }
}

void SortedRows::make_room(std::uint64_t entries) {
  double room = spare_share * bytes_with(entries);
  for (Batch& batch : batches_) {
    room -= batch.entries.keys.size() * sizeof(Index) + batch.entries.sums.size();
    if (room < 0) batch.entries = {};
  }
}

void SortedRows::fill(const DeviceMatrix& c) {
  // The kept batches come first, so their memory is free when the others are made.
  for (Batch& batch : batches_) {
    const Entries entries = batch.entries.keys.size() > 0 ? std::move(batch.entries) : make(batch.rows, nullptr);
    with_value_type(c.precision, [&]<class T>(T) { place<T>(entries, c); });
  }
}

std::size_t SortedRows::bytes_with(std::uint64_t entries) const {
  return a_.bytes() + (&a_ != &b_ ? b_.bytes() : 0) + entries * (sizeof(Index) + bytes_of(a_.precision));
}

SortedRows::Entries SortedRows::make(std::span<const HeavyRow> rows, Index* lengths) const {
  return with_value_type(a_.precision,
                         [&]<class T>(T) { return make_entries(a_.csr<T>(), b_.csr<T>(), rows, lengths); });
}

}  // namespace seedjudge::spgemm
