#pragma once

#include <cstdint>

#include "challenges/census/graphs/ranks.hpp"

// The kernels of the sweep, each queued on the calling thread's stream. All pointers are to device memory.
namespace seedjudge::census {

inline constexpr std::uint32_t marks_per_word = 32;

/// A batch of consecutive ranks. The passes identify a rank by its offset from `first_rank`.
struct DeviceBatch {
  RankTree tree;
  int vertices;
  int edges;
  std::uint64_t first_rank;
  std::uint32_t* colourable;  ///< A bit for each rank.
};

struct PassCounts {
  std::uint32_t refuted;
  std::uint32_t open;  ///< May exceed the queue's capacity, in which case some were dropped.
};

/// One pass over the offsets below `end`. Each of the `count` inputs stands for `split` runs of `length` ranks.
struct Pass {
  const std::uint32_t* inputs;  ///< If null, the one input is `begin`.
  std::uint32_t count;
  std::uint32_t split;
  std::uint32_t length;
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t* queue;  ///< Receives the first offset of each run that is still undecided.
  std::uint32_t capacity;
  PassCounts* counts;
};

/// Refutes a run by a clique among the edges that its graphs share. Tries to colour it too, if it is a single graph.
void queue_first_look(const DeviceBatch& batch, const Pass& pass);
/// Decides single graphs, with `second_look` if the budget is 0 and otherwise with `ExactSearch`.
void queue_closer_look(const DeviceBatch& batch, const Pass& pass, unsigned budget);

void queue_marking(const DeviceBatch& batch, const std::uint32_t* offsets, std::size_t count);

struct DeviceTally {
  unsigned long long count;
  unsigned long long digest;
  std::uint32_t lowest_complement;  ///< Holds ~offset, so that the whole struct can start as zeros.
};
/// Adds the marks of `size` ranks to the tallies of their chunks.
void queue_tally(const DeviceBatch& batch, std::uint32_t size, std::uint32_t chunk_size, DeviceTally* tallies);

}  // namespace seedjudge::census
