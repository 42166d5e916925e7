#pragma once

#include "challenges/challenge.hpp"
#include "challenges/sparse/files.hpp"
#include "challenges/sparse/hash.hpp"

namespace seedjudge::sparse {

/// The part of a challenge that follows from its solution being one matrix.
struct MatrixAnswers {
  using Solution = Matrix;

  static void write_solution(const Matrix& answer, const std::filesystem::path& file, const Context& context) {
    write_matrices({answer}, file, context.threads);
  }
  static Digest hash_solution(const Matrix& answer, const Context& context) {
    return hash_matrix(answer, context.threads);
  }
};

inline Facts sizes_of(const Shape& shape, const std::string& prefix = "") {
  return {{prefix + "rows", std::int64_t{shape.rows}},
          {prefix + "cols", std::int64_t{shape.cols}},
          {prefix + "nnz", std::int64_t{shape.entries}}};
}

}  // namespace seedjudge::sparse
