#pragma once

#include <optional>
#include <string>

#include "challenges/sparse/matrix.hpp"
#include "challenges/verdict.hpp"

// Checks of untrusted matrices. Rejections count rows and columns from 1, as Matrix Market does.
namespace seedjudge::sparse {

using Fault = std::optional<Rejection>;

/// Makes a rejection that reads "row R, column C: PROBLEM". The arguments count from 0.
Rejection fault_at(std::string code, Index row, Index column, std::string_view problem);
/// The shortest text that reads back as the value.
std::string text_of(float value);
std::string text_of(double value);

/// Runs check(begin, end) on ranges of a CSR matrix's rows, and returns the fault of the first range that has one.
Fault first_fault_in_rows(std::span<const Index> offsets, ThreadPool& threads,
                          const std::function<Fault(Index, Index)>& check);

/// Checks that an answer has the dimensions and precision of `expected`.
Fault find_wrong_shape(const Shape& answer, const Shape& expected);
/// Checks that the arrays' lengths fit the shape and that the row index is sorted. If they do, `to_csr` is safe to call
/// and returns valid offsets.
Fault find_bad_rows(const Matrix& matrix);
/// Checks that a row's columns strictly ascend and are in range. The CSR matrix must have valid offsets.
Fault find_bad_columns(const Matrix& csr, Index row);
/// The same for every row.
Fault find_bad_columns(const Matrix& csr, ThreadPool& threads);

/// An input as canonical CSR or dense, with finite values in the precision asked for, if any. Arrays that need no
/// conversion are shared. Throws a FormatError that begins with `name`.
Matrix checked_input(Matrix matrix, std::optional<Precision> precision, std::string_view name, ThreadPool& threads);
/// Throws InputError unless A has as many columns as B has rows.
void require_matching_factors(const Shape& a, const Shape& b);
/// Converts all of the matrices to float64 if one of them has it.
std::vector<Matrix> in_one_precision(std::vector<Matrix> matrices);

}  // namespace seedjudge::sparse
