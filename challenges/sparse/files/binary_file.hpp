#pragma once

#include <vector>

#include "challenges/sparse/matrix.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"

// The .sjm format has a header and three arrays, each padded to 64 bytes, so that a memory-mapped file can be used in
// place.
namespace seedjudge::sparse {

bool is_binary_matrix(std::string_view bytes);

/// The matrices of a file, one after another. Their sizes are checked, but not what their arrays hold.
std::vector<Matrix> read_binary(InputFile file);
void write_binary(const Matrix& matrix, OutputFile& output);

}  // namespace seedjudge::sparse
