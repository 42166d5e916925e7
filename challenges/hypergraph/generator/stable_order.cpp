#include "challenges/hypergraph/generator/stable_order.hpp"

#include <array>
#include <numeric>

namespace seedjudge::hypergraph {

std::vector<std::uint32_t> stable_order(std::span<const std::uint32_t> keys) {
  constexpr unsigned digit_bits = 11;
  constexpr std::uint32_t digit_mask = (1U << digit_bits) - 1;
  std::uint32_t varying_bits = 0;
  for (const std::uint32_t key : keys) varying_bits |= key ^ keys[0];

  std::vector<std::uint32_t> order(keys.size());
  std::vector<std::uint32_t> sorted(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (unsigned shift = 0; shift < 32; shift += digit_bits) {
    const auto digit = [shift](std::uint32_t key) { return (key >> shift) & digit_mask; };
    if (digit(varying_bits) == 0) continue;
    std::array<std::uint32_t, digit_mask + 1> cursors{};
    for (const std::uint32_t key : keys) ++cursors[digit(key)];
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), 0U);
    for (const std::uint32_t index : order) sorted[cursors[digit(keys[index])]++] = index;
    order.swap(sorted);
  }
  return order;
}

}  // namespace seedjudge::hypergraph
