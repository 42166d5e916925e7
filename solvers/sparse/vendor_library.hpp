#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/gpu/vendor_library.hpp"

namespace seedjudge::sparse {

constexpr cudaDataType data_type_of(Precision precision) {
  return precision == Precision::f32 ? CUDA_R_32F : CUDA_R_64F;
}

}  // namespace seedjudge::sparse
