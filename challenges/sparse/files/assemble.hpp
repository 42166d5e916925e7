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

/// What becomes of entries that share a position.
enum class Repeats { summed, summed_exactly, kept };

/// CSR from entries in any order, which is canonical unless repeats are kept. They are summed in the order given; a sum
/// that overflows, or rounds where it must be exact, is a FormatError that names `file`.
template <class T>
Matrix assemble(Index rows, Index cols, std::vector<std::vector<Triple<T>>> pieces, Repeats repeats,
                std::string_view file, ThreadPool& threads);

}  // namespace seedjudge::sparse
