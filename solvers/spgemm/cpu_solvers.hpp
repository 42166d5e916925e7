#pragma once

#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {

/// How the product's arrays are sized: from an upper bound, or by counting the entries first. `by_bound` falls back to
/// counting if the bound needs too much memory.
enum class Sizing { by_bound, by_count };

// Both return the same canonical CSR matrix, bit for bit. They throw if it would not fit in memory in the layout
// `wanted`, and `progress` gets heartbeats.
sparse::Matrix multiply_plainly(const Instance& instance, sparse::Layout wanted = sparse::Layout::csr,
                                Progress& progress = Progress::silent());
sparse::Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads,
                                   sparse::Layout wanted = sparse::Layout::csr, Sizing sizing = Sizing::by_bound,
                                   Progress& progress = Progress::silent());

}  // namespace seedjudge::spgemm
