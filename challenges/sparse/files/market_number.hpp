#pragma once

#include "common/text_reader.hpp"

// The values of a Matrix Market file, as float or double. Each function takes the next word of the reader's line.
namespace seedjudge::sparse {

/// Accepts C's or Fortran's notation, and rounds to nearest.
template <class T>
T take_real(TextReader& text);

/// Refused if T does not hold it exactly, or if it is negative and not `is_signed`.
template <class T>
T take_integer(TextReader& text, bool is_signed);

}  // namespace seedjudge::sparse
