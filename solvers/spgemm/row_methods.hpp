#pragma once

#include <bit>
#include <cstring>
#include <numeric>

#include "solvers/spgemm/packed_pattern.hpp"

// The CPU's three ways to sum one row of a product. Each adds a column's terms in the order of k, starting from zero,
// and appends the row's entries in order of column. Their time depends on the row, not on the width of the matrix.
namespace seedjudge::spgemm {

using sparse::Index;

/// A row with up to this many products is summed by rank.
inline constexpr Index most_ranked_products = 64;
/// A hashed row with up to this many entries is put in order by rank, and a longer one by radix.
inline constexpr Index most_ranked_entries = 192;
/// Dense sums for this many columns fit in the last level of the cache.
inline constexpr Index widest_cached_row = 1 << 21;

/// The compiler turns arithmetic on this type into the processor's vector instructions.
using Lanes = std::int32_t __attribute__((vector_size(32)));
inline constexpr Index lane_count = sizeof(Lanes) / sizeof(Index);
/// Short loops are padded to a multiple of this, because the processor would mispredict their exact end.
inline constexpr Index overrun = 2 * lane_count;

/// Returns room for at least `size` items. Growing the array discards its contents, and fills it with zeros.
template <class T>
T* at_least(Array<T>& items, std::size_t size) {
  if (items.size() < size) [[unlikely]]
    items = Array<T>(std::max(size, 2 * items.size()));
  return items.data();
}

/// Pairs of a column and a value, in two arrays.
template <class T>
struct Terms {
  Index* __restrict columns;
  T* __restrict values;
};

/// Calls update(load(i)) for each i of a range. Several loads are made first, so that none waits behind a scattered
/// store.
template <class Load, class Update>
void in_fours(std::size_t begin, std::size_t end, Load load, Update update) {
  for (; begin + 4 <= end; begin += 4)
    for (const auto& item : {load(begin), load(begin + 1), load(begin + 2), load(begin + 3)}) update(item);
  for (; begin < end; ++begin) update(load(begin));
}

/// Sets ranks[i] to the number of keys below keys[i], by comparing all pairs. Both arrays need room for an `overrun`.
inline void rank_keys(Index* keys, Index count, Index* ranks) {
  std::fill_n(keys + count, overrun, sparse::max_dimension);
  for (Index first = 0; first < count; first += overrun) {
    Lanes low;
    Lanes high;
    std::memcpy(&low, keys + first, sizeof low);
    std::memcpy(&high, keys + first + lane_count, sizeof high);
    Lanes below_low{};
    Lanes below_high{};
    constexpr std::size_t step = 4;
    for (std::size_t others = 0; others < count; others += step)
      for (std::size_t i = 0; i < step; ++i) {
        const auto key = static_cast<std::int32_t>(keys[others + i]);
        below_low -= low > key;
        below_high -= high > key;
      }
    std::memcpy(ranks + first, &below_low, sizeof low);
    std::memcpy(ranks + first + lane_count, &below_high, sizeof high);
  }
}

/// Sums a row with few products. Products of the same column get the same rank, and a column's position is the number
/// of distinct ranks below its own.
template <class T>
Index sum_by_rank(Terms<T> products, Index count, Terms<T> out) {
  Index ranks[most_ranked_products];
  rank_keys(products.columns, count, ranks);
  Mask used = 0;
  for (Index first = 0; first < count; first += overrun) {
    std::fill_n(out.values + first, overrun, T{0});
    for (Index i = first; i < first + overrun; ++i) used |= bit_of(ranks[i]);
  }
  if (count < most_ranked_products) used &= bit_of(count) - 1;
  // The padding products are written past the end of the row.
  in_fours(
      0, divide_up(count, 4) * 4,
      [&](std::size_t at) {
        return std::pair<std::size_t, std::size_t>{at, std::popcount(used & (bit_of(ranks[at]) - 1))};
      },
      [&](std::pair<std::size_t, std::size_t> move) {
        out.columns[move.second] = products.columns[move.first];
        out.values[move.second] += products.values[move.first];
      });
  return std::popcount(used);
}

/// For scattered columns: a hash table, whose entries are then sorted.
template <class T>
class HashedSums {
 public:
  /// Adds the products, and returns the number of distinct columns, which must be at most `most`.
  Index add(Terms<T> products, Index count, Index most) {
    // A sparser table has fewer collisions, which pays only while it stays in the cache.
    constexpr std::size_t cached_slots = 1 << 14;
    const Index slots = std::bit_ceil(std::clamp(cached_slots, std::size_t{2} * most, std::size_t{8} * most));
    const int shift = std::countl_zero(slots) + 1;
    Index* __restrict keys = at_least(keys_, slots);
    T* __restrict sums = at_least(sums_, slots);
    Index* __restrict used = at_least(used_, most + 1);
    Index entries = 0;
    for (Index i = 0; i < count; ++i) {
      const Index key = products.columns[i] + 1;
      Index slot = key * 0x9e3779b1 >> shift;
      // Double hashing separates strided columns that collide under the first hash.
      while (std::min(keys[slot], keys[slot] ^ key) != 0)
        [[unlikely]] slot = (slot + (key * 0x85ebca6b >> shift | 1)) & (slots - 1);
      used[entries] = slot;
      entries += keys[slot] == 0;
      keys[slot] = key;
      sums[slot] += products.values[i];
    }
    return entries;
  }

  /// Writes the entries to `out` in order of column, and empties the table.
  void drain(Index entries, Terms<T> out) {
    if (entries <= most_ranked_entries) return drain_by_rank(entries, out);
    drain_by_radix(entries, out);
  }

 private:
  struct Entry {
    Index column;
    Index slot;
  };

  void drain_by_rank(Index entries, Terms<T> out) {
    Index columns[most_ranked_entries + overrun];
    Index ranks[most_ranked_entries];
    for (Index i = 0; i < entries; ++i) columns[i] = std::exchange(keys_[used_[i]], 0) - 1;
    rank_keys(columns, entries, ranks);
    for (Index i = 0; i < entries; ++i) {
      out.columns[ranks[i]] = columns[i];
      out.values[ranks[i]] = std::exchange(sums_[used_[i]], 0);
    }
  }

  void drain_by_radix(Index entries, Terms<T> out) {
    constexpr int most_digit_bits = 11;
    Entry* from = at_least(sorted_, 2 * std::size_t{entries});
    Entry* to = from + entries;
    Index least = sparse::max_dimension;
    Index greatest = 0;
    for (Index i = 0; i < entries; ++i) {
      from[i] = {std::exchange(keys_[used_[i]], 0) - 1, used_[i]};
      least = std::min(least, from[i].column);
      greatest = std::max(greatest, from[i].column);
    }
    const int bits = std::bit_width(greatest - least);
    const int digit_bits = divide_up(bits, divide_up(bits, std::min<int>(std::bit_width(entries), most_digit_bits)));
    const Index digits = 1 << digit_bits;
    for (int shift = 0; shift < bits; shift += digit_bits, std::swap(from, to)) {
      const auto digit_of = [&](Entry entry) { return (entry.column - least) >> shift & (digits - 1); };
      Index cursors[1 << most_digit_bits];
      std::fill_n(cursors, digits, 0);
      for (const Entry entry : std::span{from, entries}) ++cursors[digit_of(entry)];
      std::exclusive_scan(cursors, cursors + digits, cursors, Index{0});
      for (const Entry entry : std::span{from, entries}) to[cursors[digit_of(entry)]++] = entry;
    }
    for (Index i = 0; i < entries; ++i) {
      out.columns[i] = from[i].column;
      out.values[i] = std::exchange(sums_[from[i].slot], 0);
    }
  }

  Array<Index> keys_;  ///< A column plus one, or zero in a free slot.
  Array<T> sums_;
  Array<Index> used_;
  Array<Entry> sorted_;
};

/// Writes `first` + the position of each set bit of a non-zero mask, and returns the end of the list. It may write up
/// to three elements past that end.
inline Index* list_bits(Mask mask, Index first, Index* places) {
  constexpr int step = 4;
  Index* end = places + std::popcount(mask);
  do {
    for (int i = 0; i < step; ++i, mask &= mask - 1) *places++ = first + std::countr_zero(mask);
  } while (mask != 0);
  return end;
}

/// A dense accumulator, for rows with many products in their range of columns. A two-level bitmap marks the columns in
/// use.
template <class T>
class DenseSums {
 public:
  /// The number of columns that one word of the upper bitmap covers.
  static constexpr Index group_columns = mask_bits * mask_bits;

  /// Prepares for a row whose columns lie from `first` to `last`, inclusive.
  void open(Index first, Index last) {
    // If possible, keep the origin at 0, so that the columns that rows share stay in the cache.
    origin_ = last < widest_cached_row ? 0 : first / group_columns * group_columns;
    first_group_ = (first - origin_) / group_columns;
    end_group_ = (last - origin_) / group_columns + 1;
    const std::size_t words = std::size_t{end_group_} * mask_bits;
    at_least(groups_, end_group_);
    at_least(used_groups_, end_group_);
    at_least(masks_, words);
    at_least(used_words_, words + overrun);
    at_least(sums_, last - origin_ + 1);
  }

  /// Adds products and marks their columns.
  void add(Terms<T> products, Index count) {
    T* __restrict sums = sums_.data();
    Mask* __restrict masks = masks_.data();
    Mask* __restrict groups = groups_.data();
    const Index origin = origin_;
    in_fours(
        0, count,
        [&](std::size_t at) {
          __builtin_prefetch(sums + (products.columns[at + overrun] - origin));
          return std::pair{products.columns[at] - origin, products.values[at]};
        },
        [&](std::pair<Index, T> term) {
          sums[term.first] += term.second;
          masks[term.first / mask_bits] |= bit_of(term.first);
          groups[term.first / group_columns] |= bit_of(term.first / mask_bits);
        });
  }

  /// Adds `factor` times a range of B's entries. The caller must also pass their columns to `mark`.
  void add(T factor, sparse::CsrView<T> b, Index begin, Index end) {
    T* __restrict sums = sums_.data();
    const std::size_t origin = origin_;
    in_fours(
        begin, end,
        [&](std::size_t at) {
          return std::pair{b.columns[at] - origin, factor * b.values[at]};
        },
        [&](std::pair<std::size_t, T> term) { sums[term.first] += term.second; });
  }

  void mark(std::span<const PackedPattern::Word> row) {
    for (const auto& word : row) {
      const Index place = word.index - origin_ / mask_bits;
      masks_[place] |= word.mask;
      groups_[place / mask_bits] |= bit_of(place);
    }
  }

  /// Counts the marked columns and clears the marks. Use it only if no sums were added.
  Index count() {
    Index entries = 0;
    for (const Index word : take_used_words()) entries += std::popcount(std::exchange(masks_[word], 0));
    return entries;
  }

  /// Writes the entries to `out`, clears the marks and sums, and returns the number of entries.
  Index drain(Terms<T> out) {
    const Index origin = origin_;
    Index* end = out.columns;
    for (const Index word : take_used_words())
      end = list_bits(std::exchange(masks_[word], 0), origin + word * mask_bits, end);
    const Index entries = end - out.columns;
    for (Index i = 0; i < entries; ++i) out.values[i] = std::exchange(sums_[out.columns[i] - origin], 0);
    return entries;
  }

 private:
  std::span<const Index> take_used_words() {
    Index used = 0;
    for (Index group = first_group_, end = end_group_; group < end; ++group) {
      used_groups_[used] = group;
      used += groups_[group] != 0;
    }
    Index* end = used_words_.data();
    for (const Index group : used_groups_.first(used))
      end = list_bits(std::exchange(groups_[group], 0), group * mask_bits, end);
    return {used_words_.data(), end};
  }

  Index origin_ = 0;  ///< The column of the first sum.
  Index first_group_ = 0;
  Index end_group_ = 0;
  Array<T> sums_;
  Array<Mask> masks_;
  Array<Mask> groups_;
  Array<Index> used_groups_;
  Array<Index> used_words_;
};

}  // namespace seedjudge::spgemm
