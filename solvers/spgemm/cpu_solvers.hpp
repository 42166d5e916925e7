#pragma once

#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {

/// How room is found for a product's entries. Without the memory for the bound, they are counted anyway.
enum class Sizing { by_bound, by_count };

// These return canonical CSR, with the same bits, if there is also room to convert it to `wanted`.
sparse::Matrix multiply_plainly(const Instance& instance, sparse::Layout wanted = sparse::Layout::csr);
sparse::Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads,
                                   sparse::Layout wanted = sparse::Layout::csr, Sizing sizing = Sizing::by_bound);

}  // namespace seedjudge::spgemm
