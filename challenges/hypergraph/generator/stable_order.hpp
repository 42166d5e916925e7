#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace seedjudge::hypergraph {

/// The indices of `keys` by ascending key, ties by ascending index. A radix sort: small keys take fewer passes.
std::vector<std::uint32_t> stable_order(std::span<const std::uint32_t> keys);

}  // namespace seedjudge::hypergraph
