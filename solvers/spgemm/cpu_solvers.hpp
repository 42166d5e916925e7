#pragma once

#include "solvers/spgemm/result.hpp"

namespace seedjudge::spgemm {

// These return canonical CSR, with the same bits, if there is also room to convert it to `wanted`.
sparse::Matrix multiply_plainly(const Instance& instance, sparse::Layout wanted = sparse::Layout::csr);
sparse::Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads,
                                   sparse::Layout wanted = sparse::Layout::csr);

}  // namespace seedjudge::spgemm
