#pragma once

#include <cstdint>

#include "challenges/challenge.hpp"

namespace seedjudge {

/// The items from `begin` up to, but without, `end`.
struct ShardRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// A shard's part of so many items. The parts follow each other, and differ by one item at most.
constexpr ShardRange shard_range(std::uint64_t items, Shard shard) {
  const auto start = [&](__uint128_t index) { return static_cast<std::uint64_t>(items * index / shard.count); };
  return {start(shard.index), start(shard.index + 1)};
}

}  // namespace seedjudge
