#pragma once

#include <cstdint>

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::hypergraph {

struct alignas(8) Slot {
  float key;
  NodeId node;
};

/// Keeps the nodes with the largest keys, in slots that the caller owns. Equal keys are common, so the rule for
/// evicting one of several smallest keys affects the instance. A small reservoir evicts the lowest slot, and a large
/// one the root of its binary heap.
class Reservoir {
 public:
  Reservoir() = default;
  SEEDJUDGE_HOST_DEVICE Reservoir(Slot* slots, std::uint32_t size) : slots_{slots}, size_{size} {}

  /// The key that a node must exceed to enter. Every key exceeds it until the slots are full.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE float key_to_beat() const { return key_to_beat_; }

  SEEDJUDGE_HOST_DEVICE void offer(Slot entry) {
    if (entry.key <= key_to_beat_) return;
    const bool is_heap = size_ >= smallest_heap;
    if (filled_ < size_) {
      slots_[filled_++] = entry;
      if (filled_ < size_) return;
      if (is_heap)
        for (std::uint32_t parent = size_ / 2; parent-- > 0;) sift_down(parent, slots_[parent]);
    } else if (is_heap) {
      sift_down(0, entry);
    } else {
      slots_[weakest_] = entry;
    }
    find_weakest(is_heap ? 1 : size_);
  }

 private:
  static constexpr std::uint32_t smallest_heap = 16;

  SEEDJUDGE_HOST_DEVICE void sift_down(std::uint32_t hole, Slot entry) {
    for (std::uint32_t child = 2 * hole + 1; child < size_; child = 2 * hole + 1) {
      const std::uint32_t sibling = child + (child + 1 < size_);
      child += slots_[sibling].key < slots_[child].key;
      if (slots_[child].key >= entry.key) break;
      slots_[hole] = slots_[child];
      hole = child;
    }
    slots_[hole] = entry;
  }

  SEEDJUDGE_HOST_DEVICE void find_weakest(std::uint32_t candidates) {
    std::uint32_t weakest = 0;
    float smallest = slots_[0].key;
    for (std::uint32_t slot = 1; slot < candidates; ++slot) {
      weakest = slots_[slot].key < smallest ? slot : weakest;
      smallest = slots_[slot].key < smallest ? slots_[slot].key : smallest;
    }
    weakest_ = weakest;
    key_to_beat_ = smallest;
  }

  Slot* slots_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t filled_ = 0;
  std::uint32_t weakest_ = 0;
  float key_to_beat_ = 0;
};

}  // namespace seedjudge::hypergraph
