#pragma once

#include <atomic>
#include <utility>

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::spgemm {

using Mask = std::uint64_t;
inline constexpr sparse::Index mask_bits = 64;

constexpr Mask bit_of(sparse::Index index) { return Mask{1} << index % mask_bits; }

/// A matrix's sparsity pattern as 64-column bitmap words, so that nearby columns are marked at once.
class PackedPattern {
 public:
  using Index = sparse::Index;

  struct Word {
    Index index;
    Mask mask;
  };

  /// Whether a word would hold enough columns, on average, to be faster than marking them one by one.
  static bool suits(const sparse::Matrix& b, ThreadPool& threads) {
    constexpr std::size_t least_columns_per_word = 3;
    constexpr std::size_t entries_per_task = 1 << 20;
    std::atomic<std::size_t> words = 0;
    threads.run_ranges(b.entries, entries_per_task, [&](std::size_t begin, std::size_t end) {
      Index changes = 0;
      for (std::size_t at = begin + 1; at < end; ++at) changes += (b.columns[at] ^ b.columns[at - 1]) >= mask_bits;
      words += changes;
    });
    return std::max<std::size_t>(words, b.rows) * least_columns_per_word <= b.entries;
  }

  PackedPattern(const sparse::Matrix& b, ThreadPool& threads) : offsets_(b.row_index_size()) {
    const auto for_each_entry = [&](auto visit) {
      sparse::run_row_ranges(b.row_index, threads, [&](Index begin, Index end) {
        for (Index row = begin; row < end; ++row)
          for (Index at = b.row_index[row], words = 0, last = ~Index{0}; at < b.row_index[row + 1]; ++at) {
            words += std::exchange(last, b.columns[at] / mask_bits) != b.columns[at] / mask_bits;
            visit(row, words, b.columns[at]);
          }
      });
    };
    for_each_entry([&](Index row, Index words, Index /*column*/) { offsets_[row] = words; });
    words_ = Array<Word>(sparse::counts_to_offsets(offsets_));
    for_each_entry([&](Index row, Index words, Index column) {
      Word& word = words_[offsets_[row] + words - 1];
      word = {column / mask_bits, word.mask | bit_of(column)};
    });
  }

  [[nodiscard]] std::span<const Word> row(Index row) const {
    return {words_.data() + offsets_[row], words_.data() + offsets_[row + 1]};
  }

 private:
  Array<Index> offsets_;
  Array<Word> words_;
};

}  // namespace seedjudge::spgemm
