#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/hashing/sha256.hpp"

namespace seedjudge::sparse {

/// The same for CSR and COO, and for any number of threads. The matrix need not be sound.
Digest hash_matrix(const Matrix& matrix, ThreadPool& threads);

}  // namespace seedjudge::sparse
