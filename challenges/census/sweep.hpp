#pragma once

#include <vector>

#include "challenges/census/solution.hpp"

namespace seedjudge::census {

/// Decides every graph of a chunk on the calling thread. The witnesses have their ranks, but no colours yet.
ChunkRecord count_chunk(const Sweep& sweep, std::size_t chunk);

/// Gives each witness its colours. Throws SolverError if one has none.
void colour_witnesses(const Family& family, ChunkRecord& record);

}  // namespace seedjudge::census
