#pragma once

#include "challenges/sparse/matrix.hpp"

namespace seedjudge::sparse {

/// A range of entries or of columns.
struct Extent {
  Index begin;
  Index end;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index size() const { return end - begin; }
};

}  // namespace seedjudge::sparse
