#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text_reader.hpp"

// Reads and writes Matrix Market files in parallel.
namespace seedjudge::sparse {

/// Canonical CSR for a coordinate file, dense for an array. Throws FormatError for the first fault in the file.
Matrix read_market(InputFile file, Precision precision, ThreadPool& threads);
/// The same, from a reader that has not yet read a line and does not skip comments.
Matrix read_market(TextReader text, Precision precision, ThreadPool& threads);
/// The same, in the precision of `expected`. Duplicates are kept, and wrong dimensions give a matrix without arrays.
Matrix read_market_answer(InputFile file, const Shape& expected, ThreadPool& threads);

/// Writes a "real general" file, with the shortest numbers that read back exactly.
void write_market(const Matrix& matrix, OutputFile& output, ThreadPool& threads);

}  // namespace seedjudge::sparse
