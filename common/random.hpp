#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "common/system/compiler.hpp"

// The standard library's distributions differ between vendors. These give the same numbers everywhere.
namespace seedjudge {

inline constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

/// SplitMix64's first output from `state`.
SEEDJUDGE_HOST_DEVICE constexpr std::uint64_t mix64(std::uint64_t state) {
  state += golden_gamma;
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

/// Maps 32 random bits to 0..bound-1.
SEEDJUDGE_HOST_DEVICE constexpr std::uint32_t scale_below(std::uint32_t bits, std::uint32_t bound) {
  return static_cast<std::uint32_t>((std::uint64_t{bits} * bound) >> 32);
}

/// A SplitMix64 stream.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_{seed} {}

  std::uint64_t next() { return mix64(std::exchange(state_, state_ + golden_gamma)); }
  std::uint32_t below(std::uint32_t bound) { return scale_below(static_cast<std::uint32_t>(next() >> 32), bound); }

  template <class T>
  void shuffle(std::span<T> values) {
    for (auto left = static_cast<std::uint32_t>(values.size()); left > 1; --left)
      std::swap(values[left - 1], values[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace seedjudge
