#pragma once

#include <array>

#include "challenges/sparse/matrix.hpp"
#include "common/seed.hpp"

namespace seedjudge::spgemm {

/// A row times x, modulo 2^64. The row's values must be whole and fit an int, and its columns must be within x.
template <class T>
std::uint64_t wrapping_dot(const sparse::CsrView<T>& matrix, sparse::Index row, const std::uint64_t* x) {
  std::uint64_t sum = 0;
  for (std::size_t at = matrix.offsets[row]; at < matrix.offsets[row + 1]; ++at)
    sum += static_cast<std::uint64_t>(static_cast<int>(matrix.values[at])) * x[matrix.columns[at]];
  return sum;
}

/// Element j is the first 8 bytes of the AES-128 of j, as a little-endian block, under the first half of a seed.
class RandomVector {
 public:
  /// With vector AES, computing an element each time is several times faster than fetching it from beyond the cache.
  /// Without it, `encrypted` does the same through the library, which suits a vector that is used in few places.
  enum class Method { stored, computed, encrypted };
  using RoundKeys = std::array<std::array<std::uint32_t, 4>, 11>;

  /// For a vector of `size` elements, which dot products will ask for `uses` times.
  static Method fastest_method(sparse::Index size, std::uint64_t uses);

  RandomVector(sparse::Index size, const Seed& seed, ThreadPool& threads, Method method);

  /// As `wrapping_dot`.
  template <class T>
  [[nodiscard]] std::uint64_t dot(const sparse::CsrView<T>& matrix, sparse::Index row) const;

 private:
  Method method_;
  Seed seed_;
  Array<std::uint64_t> elements_;
  RoundKeys keys_{};
};

}  // namespace seedjudge::spgemm
