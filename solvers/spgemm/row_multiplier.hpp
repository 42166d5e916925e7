#pragma once

#include "challenges/spgemm/instance.hpp"
#include "solvers/spgemm/row_methods.hpp"

namespace seedjudge::spgemm {

/// A row is summed densely if it spans at most this many columns for each product, or `sparsest_wide_row` once the
/// span is past `widest_cached_row`.
inline constexpr std::uint64_t sparsest_dense_row = 4096;
inline constexpr std::uint64_t sparsest_wide_row = 8;

/// One thread's work on batches of rows: it picks a method for each row, and keeps the memory that they use.
template <class T>
class RowMultiplier {
 public:
  /// B's `pattern` may be null.
  RowMultiplier(const Instance& instance, const PackedPattern* pattern)
      : a_{instance.a.csr<T>()},
        b_{instance.b.csr<T>()},
        b_entries_{instance.b.entries},
        has_long_rows_{instance.products > std::uint64_t{lane_count} * instance.a.entries},
        pattern_{pattern} {}

  /// The number of entries in these rows of the product.
  std::uint64_t count(Index begin, Index end) {
    std::uint64_t entries = 0;
    for_each_row(begin, end, [&](Index /*row*/, Factors factors, Index products) {
      if (!opens_dense_sums(factors, products)) {
        entries += sum_sparsely(factors, products, room_after(0, products));
      } else if (pattern_ == nullptr) {
        entries += sum_densely(factors, room_after(0, products));
      } else {
        for (const Factor& factor : factors) dense_.mark(pattern_->row(factor.row));
        entries += dense_.count();
      }
    });
    return entries;
  }

  /// Computes the rows into `entries()`, sets their `lengths`, and returns the number of entries.
  std::size_t multiply(Index begin, Index end, Index* lengths) {
    std::size_t size = 0;
    for_each_row(begin, end, [&](Index row, Factors factors, Index products) {
      const Terms<T> out = room_after(size, products);
      lengths[row] =
          opens_dense_sums(factors, products) ? sum_densely(factors, out) : sum_sparsely(factors, products, out);
      size += lengths[row];
    });
    return size;
  }
  [[nodiscard]] Terms<T> entries() { return {columns_.data(), values_.data()}; }

 private:
  /// An entry of A, and the entries of B that it multiplies.
  struct Factor {
    T value;
    Index row;
    Index begin;
    Index end;
    /// Counted from the batch's start. Overflow is harmless, as only differences within a row are used.
    Index products_before;
  };
  using Factors = std::span<const Factor>;

  /// This reads the element after the last factor, which always exists.
  static Index products_of(Factors factors) {
    return (factors.data() + factors.size())->products_before - factors.data()->products_before;
  }

  /// The hardware cannot predict which rows of B come next, so they are prefetched this many factors ahead.
  static constexpr Index lookahead = 12;

  template <class Visit>
  void for_each_row(Index begin, Index end, Visit visit) {
    const Index first = a_.offsets[begin];
    const Index count = a_.offsets[end] - first;
    Factor* factors = at_least(factors_, count + lookahead);
    Index products = 0;
    for (Index i = 0; i < count; ++i) {
      const Index row = a_.columns[first + i];
      factors[i] = {a_.values[first + i], row, b_.offsets[row], b_.offsets[row + 1], products};
      products += b_.length(row);
    }
    factors[count].products_before = products;
    for (Index row = begin; row < end; ++row) {
      const Factors of_row{factors + (a_.offsets[row] - first), a_.length(row)};
      if (products_of(of_row) > 0) visit(row, of_row, products_of(of_row));
    }
  }

  /// GCC sees no effect in a function that only prefetches, and drops its calls unless they are inlined first.
  [[gnu::always_inline]] void prefetch_after(const Factor& factor) const {
    const Factor& soon = (&factor)[lookahead];
    __builtin_prefetch(b_.columns + soon.begin);
    __builtin_prefetch(b_.values + soon.begin);
    __builtin_prefetch(b_.values + soon.begin + lane_count - 1);
    if (!has_long_rows_) return;
    // The hardware prefetcher takes over beyond this many entries.
    constexpr std::size_t reach = 32;
    const std::size_t length = std::min<std::size_t>(soon.end - soon.begin, reach);
    __builtin_prefetch(b_.columns + soon.begin + length / 2);
    __builtin_prefetch(b_.columns + soon.begin + length);
    __builtin_prefetch(b_.values + soon.begin + length / 2);
    __builtin_prefetch(b_.values + soon.begin + length * 3 / 4);
    __builtin_prefetch(b_.values + soon.begin + length);
  }

  Terms<T> room_after(std::size_t size, Index products) {
    if (const std::size_t needed = size + std::min(products, b_.cols) + most_ranked_products; columns_.size() < needed)
        [[unlikely]] {
      columns_.resize(2 * needed);
      values_.resize(2 * needed);
    }
    return {columns_.data() + size, values_.data() + size};
  }

  Terms<T> expand(Factors factors, Index products) {
    const Terms<T> all{at_least(product_columns_, products + overrun), at_least(product_values_, products + overrun)};
    for (Index size = 0; const Factor& factor : factors) {
      prefetch_after(factor);
      const T value = factor.value;
      const std::size_t length = factor.end - factor.begin;
      const auto copy = [&](std::size_t first, std::size_t count) {
        T values[lane_count];
        std::memcpy(all.columns + size + first, b_.columns + factor.begin + first, count * sizeof(Index));
        for (std::size_t i = 0; i < count; ++i) values[i] = value * b_.values[factor.begin + first + i];
        std::memcpy(all.values + size + first, values, count * sizeof(T));
      };
      if (factor.end + lane_count <= b_entries_) [[likely]] {
        copy(0, lane_count);
        for (std::size_t first = lane_count; first < length; first += lane_count) copy(first, lane_count);
      } else {
        for (std::size_t first = 0; first < length; ++first) copy(first, 1);
      }
      size += length;
    }
    return all;
  }

  Index sum_sparsely(Factors factors, Index products, Terms<T> out) {
    const Terms<T> all = expand(factors, products);
    if (products <= most_ranked_products) return sum_by_rank(all, products, out);
    const Index entries = hashed_.add(all, products, std::min(products, b_.cols));
    hashed_.drain(entries, out);
    return entries;
  }

  bool opens_dense_sums(Factors factors, Index products) {
    if (products <= most_ranked_products) return false;
    const auto opens = [&](Index first, Index last) {
      const Index span = last - first + 1;
      if (span > products * (span > widest_cached_row ? sparsest_wide_row : sparsest_dense_row)) return false;
      dense_.open(first, last);
      return true;
    };
    if (opens(0, b_.cols - 1)) return true;
    Index first = sparse::max_dimension;
    Index last = 0;
    for (const Factor& factor : factors)
      if (factor.begin != factor.end) {
        first = std::min(first, b_.columns[factor.begin]);
        last = std::max(last, b_.columns[factor.end - 1]);
      }
    return opens(first, last);
  }

  Index sum_densely(Factors factors, Terms<T> out) {
    if (pattern_ != nullptr) {
      for (const Factor& factor : factors) {
        prefetch_after(factor);
        dense_.mark(pattern_->row(factor.row));
        dense_.add(factor.value, b_, factor.begin, factor.end);
      }
      return dense_.drain(out);
    }
    // A few products at a time stay in the cache, and are summed while the next rows of B arrive.
    constexpr std::size_t products_at_once = 128;
    const std::size_t factors_at_once = products_at_once * factors.size() / products_of(factors) + 1;
    for (std::size_t first = 0; first < factors.size(); first += factors_at_once) {
      const Factors some = factors.subspan(first, std::min(factors_at_once, factors.size() - first));
      dense_.add(expand(some, products_of(some)), products_of(some));
    }
    return dense_.drain(out);
  }

  sparse::CsrView<T> a_;
  sparse::CsrView<T> b_;
  Index b_entries_;
  bool has_long_rows_;  ///< Whether the rows of B that A uses are long on average.
  const PackedPattern* pattern_;
  Array<Factor> factors_;
  Array<Index> product_columns_;
  Array<T> product_values_;
  HashedSums<T> hashed_;
  DenseSums<T> dense_;
  std::vector<Index> columns_;
  std::vector<T> values_;
};

}  // namespace seedjudge::spgemm
