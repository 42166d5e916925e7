#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/generator/filter.hpp"
#include "challenges/hypergraph/generator/xorwow.hpp"
#include "challenges/hypergraph/hypergraph.hpp"

namespace seedjudge::hypergraph {

inline constexpr std::uint32_t max_lanes = 16;

/// The streams of a batch side by side, and what the filter made of their last chunk of draws.
struct alignas(64) Lanes {
  using Row = std::array<std::uint32_t, max_lanes>;

  void set_stream(std::uint32_t lane, const Xorwow& stream) {
    for (std::size_t word = 0; word < words.size(); ++word) words[word][lane] = stream.words[word];
    inverted_counter[lane] = ~stream.counter;
  }

  std::array<Row, 5> words;
  Row inverted_counter;  ///< ~(word + counter) is ~counter - word, which saves an instruction per draw.
  Row reach;
  Row hits;  ///< Bit i: the chunk's node i is within reach.
  std::array<Row, chunk_nodes> gaps;
};

/// The inner loop of the CPU generator, built for one instruction set.
struct LaneScan {
  std::string_view name;
  std::uint32_t lanes;
  /// Draws chunk after chunk from node `first` on, and stops after one with a hit. Returns that chunk's first node, or
  /// at least `end` if there is none. The last chunk may read `shifts`, and find hits, past `end`.
  NodeId (*next_hit)(Lanes& lanes, const std::uint32_t* shifts, NodeId first, NodeId end);
};

/// Those that this CPU can run, the fastest first.
std::vector<LaneScan> available_lane_scans();

}  // namespace seedjudge::hypergraph
