#pragma once

#include <memory>

#include "challenges/kronecker/table/products.hpp"

namespace seedjudge::kronecker {

/// Whether to use Hopper's own instructions where the GPU has them.
enum class TensorKernel { best, portable };

/// The exact products on the GPU, which keeps its own copy of the table.
class GpuProducts {
 public:
  explicit GpuProducts(const ResidueTable& table);
  GpuProducts(GpuProducts&&) noexcept;
  ~GpuProducts();

  /// The table must hold the layout's representatives.
  [[nodiscard]] TableAnswer count(const TableJob& job, TensorKernel kernel, Progress& progress) const;
  /// The table must hold the block's rows.
  [[nodiscard]] Array<Wide> values(const BlockRows& block, TensorKernel kernel) const;

 private:
  class OnDevice;
  std::unique_ptr<const OnDevice> device_;
};

/// The published kernel's method: a thread for each triple of a slab, summing over all classes in double precision.
class GpuBaseline {
 public:
  /// Throws InputError if the characters overflow int64.
  GpuBaseline(const Layout& layout, const Context& context);
  GpuBaseline(GpuBaseline&&) noexcept;
  ~GpuBaseline();

  /// An upper bound on a sum's error before it is rounded to an integer.
  [[nodiscard]] double error_bound() const { return error_bound_; }
  [[nodiscard]] TableAnswer count(const TableJob& job, Progress& progress) const;

 private:
  struct OnDevice;
  std::unique_ptr<const OnDevice> device_;
  double error_bound_ = 0;
};

}  // namespace seedjudge::kronecker
