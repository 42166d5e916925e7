#pragma once

#include <cstdint>
#include <vector>

namespace seedjudge::hypergraph {

/// Where the GPU gets lg2, ex2 and rcp from.
enum class GpuFunctions { hardware, model };

/// For lg2, ex2 and rcp in turn, and each of the 512 values of sign and exponent: the sum over mantissas m of
/// output_bits * (2m + 1), modulo 2^64. A change to any one output changes its sum.
using Checksums = std::vector<std::uint64_t>;

/// Evaluates each function on all 2^32 inputs.
Checksums checksums_on_gpu(GpuFunctions functions);
/// Those of this GPU's instructions, computed once per process.
const Checksums& hardware_checksums();
bool match_the_model(const Checksums& checksums);

}  // namespace seedjudge::hypergraph
