#pragma once

#include <vector>

#include "solvers/sparse/device_matrix.hpp"
#include "solvers/spgemm/gpu/methods.hpp"

namespace seedjudge::spgemm {

/// Rows with too many factors for a block. The whole GPU lists their products, a batch of rows at a time, sorts them
/// stably by row and column, and adds up neighbours. So counting makes the rows, which are kept while memory allows.
class SortedRows {
 public:
  /// Stores each row's length in `lengths`, which has those of all other rows, and zeros for these.
  SortedRows(const sparse::DeviceMatrix& a, const sparse::DeviceMatrix& b, std::vector<HeavyRow> rows,
             const gpu::Buffer<Index>& lengths);

  /// Drops the rows that would take too much memory beside a product of this many entries. They are made again later.
  void make_room(std::uint64_t entries);
  void fill(const sparse::DeviceMatrix& c);

  /// Some rows of the product, compressed.
  struct Entries {
    gpu::Buffer<Index> rows;
    gpu::Buffer<Index> offsets;
    gpu::Buffer<Index> columns;
    gpu::Buffer<std::byte> sums;
  };

 private:
  struct Batch {
    std::span<const HeavyRow> rows;
    Entries entries;
  };

  [[nodiscard]] std::size_t batch_size(std::span<const HeavyRow> rows, double room) const;
  [[nodiscard]] std::size_t bytes_with(std::uint64_t entries) const;
  [[nodiscard]] Entries make(std::span<const HeavyRow> rows, Index* lengths) const;

  const sparse::DeviceMatrix& a_;
  const sparse::DeviceMatrix& b_;
  std::vector<HeavyRow> rows_;
  std::vector<Batch> batches_;
};

}  // namespace seedjudge::spgemm
