#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text_reader.hpp"

// Matrix Market, on all threads.
namespace seedjudge::sparse {

/// Canonical CSR for a coordinate file, dense for an array. Throws FormatError for the first fault in the file.
Matrix read_market(InputFile file, Precision precision, ThreadPool& threads);
/// The same, from a text that is before its first line and passes over no comments.
Matrix read_market(TextReader text, Precision precision, ThreadPool& threads);
/// The same in the precision of `expected`, but repeats are kept, and other dimensions give a matrix without arrays.
Matrix read_market_answer(InputFile file, const Shape& expected, ThreadPool& threads);

/// "real general", with the shortest numbers that read back exactly.
void write_market(const Matrix& matrix, OutputFile& output, ThreadPool& threads);

}  // namespace seedjudge::sparse
