#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace seedjudge::kronecker {

/// Holds any character or coefficient up to n = 40: they stay under 2^76.
using Wide = __int128;
/// An integer modulo 2^128.
using Wrapped = unsigned __int128;

std::string decimal(Wide value);

inline constexpr int max_n = 40;

/// An integer partition, stored as a bit set of its beta numbers: with r parts, part i (from 0) sets the bit, or bead,
/// at position part + r - 1 - i.
struct Partition {
  std::uint64_t beads = 0;

  /// The parts must be positive and non-increasing, and add up to at most `max_n`.
  static Partition of(std::span<const int> parts);

  [[nodiscard]] std::vector<int> parts() const;
  [[nodiscard]] int rows() const { return std::popcount(beads); }
  [[nodiscard]] int size() const;
  [[nodiscard]] Partition conjugate() const;
  /// Whether the permutations with this cycle type are odd.
  [[nodiscard]] bool is_odd() const { return (size() - rows()) % 2 != 0; }
  /// Formats the parts as in "3,1".
  [[nodiscard]] std::string text() const;
  bool operator==(const Partition&) const = default;
};

using Triple = std::array<Partition, 3>;

/// Formats a triple as in "[3,1] [2,2] [2,1,1]".
std::string text_of(const Triple& triple);

/// All partitions of one number, in reverse lexicographic order: [n] is first and [1^n] last.
class Partitions : public std::vector<Partition> {
 public:
  static const Partitions& of(int n);

  /// The partition must be one of these.
  [[nodiscard]] std::uint32_t index_of(Partition partition) const {
    std::size_t slot = home_of(partition);
    while ((*this)[slots_[slot]] != partition) slot = (slot + 1) & (slots_.size() - 1);
    return slots_[slot];
  }

 private:
  void enumerate(int n);
  [[nodiscard]] std::size_t home_of(Partition partition) const;

  std::vector<std::uint16_t> slots_;  ///< A hash table of indices.
};

}  // namespace seedjudge::kronecker
