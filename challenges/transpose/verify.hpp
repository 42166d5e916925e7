#pragma once

#include "challenges/sparse/structure.hpp"

namespace seedjudge::transpose {

/// Where an untrusted answer, in any layout, differs from the transpose of `matrix` in structure or in bits.
sparse::Fault find_difference(const sparse::Matrix& matrix, const sparse::Matrix& answer, ThreadPool& threads);

}  // namespace seedjudge::transpose
