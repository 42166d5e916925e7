#pragma once

#include <vector>

#include "challenges/census/solution.hpp"

namespace seedjudge::census {

/// Decides every graph of a chunk on the calling thread. The witnesses have their ranks, but no colours yet.
ChunkRecord count_chunk(const Sweep& sweep, std::size_t chunk, Progress& progress = Progress::silent());
/// The same for any of the sweep's ranks.
ChunkRecord count_ranks(const Sweep& sweep, const Ranks& ranks, Progress& progress = Progress::silent());

/// Computes a colouring for each witness. Throws SolverError if one is not colourable.
void colour_witnesses(const Family& family, ChunkRecord& record, Progress& progress = Progress::silent());

}  // namespace seedjudge::census
