#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/error.hpp"

// The product and the transpose for a caller whose matrices lie on the GPU, and are to stay there. Here the arrays of a
// `Matrix` are in device memory. Only a build with GPU code has these functions.
namespace seedjudge::sparse {

/// The matrix that `file` names is sound, but the columns of some row do not strictly ascend. The caller may sort them
/// and try again.
struct UnsortedMatrix : InputError {
  using InputError::InputError;
};

// These check their CSR or dense inputs as `checked_input` does. They start after the work that is queued on the
// legacy default stream, and return when the result is complete. It may be released from any thread.
Matrix multiply_lent(const Matrix& a, const Matrix& b);
Matrix transpose_lent(const Matrix& matrix);

/// Gives the driver back the memory that is kept for later calls.
void release_unused_device_memory();

}  // namespace seedjudge::sparse
