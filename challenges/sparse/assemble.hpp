#pragma once

#include <vector>

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::sparse {

template <class T>
struct Triple {
  Index row;
  Index column;
  T value;
};

/// Canonical CSR from entries in any order. Repeats are summed in the order given; a sum that overflows is a
/// FormatError that names `file`.
template <class T>
Matrix assemble(Index rows, Index cols, std::vector<std::vector<Triple<T>>> pieces, std::string_view file,
                ThreadPool& threads);

}  // namespace seedjudge::sparse
