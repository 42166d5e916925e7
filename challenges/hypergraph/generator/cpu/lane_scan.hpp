#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/generator/filter.hpp"
#include "challenges/hypergraph/generator/xorwow.hpp"

namespace seedjudge::hypergraph {

inline constexpr std::uint32_t max_lanes = 16;

/// The random streams of a batch, one per lane, and the results of filter.hpp's test for their last chunk of draws.
struct alignas(64) Lanes {
  using Row = std::array<std::uint32_t, max_lanes>;

  void set_stream(std::uint32_t lane, const Xorwow& stream) {
    for (std::size_t word = 0; word < words.size(); ++word) words[word][lane] = stream.words[word];
  }

  std::array<Row, 5> words;
  Row reach;
  Row hits;  ///< Bit i is set if the chunk's node i passed the filter.
  std::array<Row, chunk_nodes> gaps;
};

/// What all lanes share, by position in the group. Both arrays can be read for a chunk past the group's end.
struct GroupView {
  const std::uint32_t* shifts;
  /// All streams of a seed share one counter. Since ~(word + counter) equals ~counter - word, storing the inverted
  /// counters lets one subtraction compute a gap.
  const std::uint32_t* inverted_counters;
  std::uint32_t size;
};

/// The inner loop of the CPU generator, built for one instruction set.
struct LaneScan {
  std::string_view name;
  std::uint32_t lanes;
  /// Draws chunk after chunk from position `first` on, and stops after one with a hit. Returns that chunk's position,
  /// or at least the group's size if there is none. The last chunk may find hits past the group's end.
  std::uint32_t (*next_hit)(Lanes& lanes, const GroupView& group, std::uint32_t first);
};

/// Returns the variants that this CPU can run, the fastest first.
std::vector<LaneScan> available_lane_scans();

}  // namespace seedjudge::hypergraph
