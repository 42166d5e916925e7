#pragma once

#include <vector>

#include "solvers/sparse/device_matrix.hpp"
#include "solvers/spgemm/gpu/methods.hpp"

namespace seedjudge::spgemm {

/// Computes rows with too many factors for a block. For one batch of rows at a time, the whole GPU lists the products,
/// sorts them stably by row and column, and adds up equal keys. Counting a row therefore computes it, so the rows are
/// cached while memory allows.
class SortedRows {
 public:
  /// Stores each row's length in `lengths`, which has those of all other rows, and zeros for these.
  SortedRows(const sparse::DeviceMatrix& a, const sparse::DeviceMatrix& b, std::vector<HeavyRow> rows,
             const gpu::Buffer<Index>& lengths);

  /// Drops cached rows that would take too much memory beside a product with `entries` entries. `fill` recomputes them.
  void make_room(std::uint64_t entries);
  void fill(const sparse::DeviceMatrix& c);

  /// Some rows of the product, in CSR form.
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
