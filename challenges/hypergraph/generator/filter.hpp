#pragma once

#include <bit>
#include <cstdint>

#include "common/system/compiler.hpp"

// An integer test that lets the optimised generators skip computing most keys. With gap = ~draw, a node cannot enter
// the reservoir if
//
//     gap >> shift_of(weight) > reach_of(key to beat)
//
// because -ln(key) = -ln(u) / weight >= (1 - u) / 2^shift, and -ln(k) <= (1 - k) / k.
namespace seedjudge::hypergraph {

/// The number of nodes filtered at a time. It fits a 32-bit mask, and is a multiple of XORWOW's five state words.
inline constexpr std::uint32_t chunk_nodes = 30;
inline constexpr std::uint32_t unlimited_reach = 0xffffffff;

SEEDJUDGE_HOST_DEVICE std::uint32_t shift_of(std::uint32_t weight) { return std::bit_width(weight - 1); }

/// The margins cover the errors of lg2 and ex2, so a node out of reach cannot even tie with `key`.
SEEDJUDGE_HOST_DEVICE std::uint32_t reach_of(float key) {
  constexpr float lowest_key = 0.51F;  // Near 1/2, the reach would pass 32 bits.
  if (key < lowest_key) return unlimited_reach;
  return static_cast<std::uint32_t>(((1 - key) / key * 1.0001F + 2e-6F) * 0x1p32F);
}

/// A bit for each node of the chunk at `first` that lies before `end`.
SEEDJUDGE_HOST_DEVICE std::uint32_t nodes_before(std::uint32_t end, std::uint32_t first) {
  return (1U << (end - first < chunk_nodes ? end - first : chunk_nodes)) - 1;
}

}  // namespace seedjudge::hypergraph
