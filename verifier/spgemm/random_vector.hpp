#pragma once

#include <array>

#include "challenges/sparse/matrix.hpp"
#include "common/seed.hpp"

namespace seedjudge::spgemm {

/// Returns the dot product of a row and x, modulo 2^64. The row's values must be integers that fit in an int, and its
/// columns must be valid indices into x.
template <class T>
std::uint64_t wrapping_dot(const sparse::CsrView<T>& matrix, sparse::Index row, const std::uint64_t* x) {
  std::uint64_t sum = 0;
  for (std::size_t at = matrix.offsets[row]; at < matrix.offsets[row + 1]; ++at)
    sum += static_cast<std::uint64_t>(static_cast<int>(matrix.values[at])) * x[matrix.columns[at]];
  return sum;
}

/// A pseudo-random vector. Element j is the first 8 bytes of the AES-128 encryption of j, written as a little-endian
/// block. The key is the first half of the seed.
class RandomVector {
 public:
  /// `stored` precomputes all elements. `computed` encrypts each on demand with vector AES instructions, which is
  /// several times faster than a cache miss. `encrypted` does so through the cipher library, which suits a long vector
  /// of which few elements are read.
  enum class Method { stored, computed, encrypted };
  using RoundKeys = std::array<std::array<std::uint32_t, 4>, 11>;

  /// Chooses the method for a vector of `size` elements, when dot products will read `uses` elements in total.
  static Method fastest_method(sparse::Index size, std::uint64_t uses);

  RandomVector(sparse::Index size, const Seed& seed, ThreadPool& threads, Method method);

  /// Works like `wrapping_dot`, and has the same requirements.
  template <class T>
  [[nodiscard]] std::uint64_t dot(const sparse::CsrView<T>& matrix, sparse::Index row) const;

 private:
  Method method_;
  Seed seed_;
  Array<std::uint64_t> elements_;
  RoundKeys keys_{};
};

}  // namespace seedjudge::spgemm
