#pragma once

#include "challenges/arrays.hpp"
#include "challenges/sparse/matrix.hpp"

// A matrix as the arrays "offsets" or "row_ids", "columns" and "values", each with a prefix.
namespace seedjudge::sparse {

constexpr Element element_for(Precision precision) { return precision == Precision::f32 ? Element::f32 : Element::f64; }
constexpr Precision precision_for(Element type) { return type == Element::f32 ? Precision::f32 : Precision::f64; }

void add_matrix(Arrays& arrays, const std::string& prefix, const Matrix& matrix);
/// The inverse of `add_matrix`. It checks nothing, so use it only for arrays that the judge made.
Matrix matrix_in(const Arrays& arrays, const std::string& prefix, Layout layout, Index rows, Index cols);
/// Hashes a sparse matrix's pattern without its values, because a solver could reuse most of its work on the same
/// pattern. For a dense matrix it hashes the values.
std::size_t fingerprint_of(const Arrays& arrays, const std::string& prefix, Layout layout);

/// The arrays of an answer of this shape that has `most_entries` at most.
std::vector<AnswerArray> answer_arrays(const Shape& shape, std::uint64_t most_entries);
/// Checks only the arrays' types and lengths, and leaves the rest to the verifier. Throws MalformedSolution.
Matrix answer_in(const Arrays& answer, const Shape& expected);

/// A track like that of a generated matrix, on which another seed gives another pattern. There is none for a file.
std::optional<Settings> similar_track(const std::string& track);
double density_of(const Shape& shape);
/// The track of a matrix of this shape with entries in random places.
Settings random_track(const Shape& shape, double density);

/// A base class for the array views of challenges whose solution is one matrix.
class MatrixViews : public ArrayViews {
 public:
  [[nodiscard]] Arrays to_answer(const AnyInstance& /*instance*/, const AnySolution& solution) const override {
    Arrays answer;
    add_matrix(answer, "", solution.as<Matrix>());
    return answer;
  }
};

}  // namespace seedjudge::sparse
