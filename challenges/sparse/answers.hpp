#pragma once

#include "challenges/challenge.hpp"
#include "challenges/sparse/files/files.hpp"

namespace seedjudge::sparse {

/// The hash is the same for CSR and COO, and for any number of threads. The matrix may be malformed.
Digest hash_matrix(const Matrix& matrix, ThreadPool& threads);

/// A base class with the members that are common to challenges whose solution is one matrix.
struct MatrixAnswers {
  using Solution = Matrix;
  static constexpr std::string_view compact_solution_name = "solution.sjm";

  static void write_solution(const Matrix& answer, const std::filesystem::path& file, const Context& context) {
    write_matrices({answer}, file, context.threads);
  }
  static Digest hash_solution(const Matrix& answer, const Context& context) {
    return hash_matrix(answer, context.threads);
  }

 protected:
  static std::string matrix_file_name(const std::string& stem, const SolverFilesRequest& request) {
    return stem + (request.binary ? ".sjm" : ".mtx");
  }
  /// Names one input file and the solution, in the format asked for. It writes nothing.
  static SolverFiles matrix_files(Precision precision, const SolverFilesRequest& request) {
    return {{{"instance", matrix_file_name("instance", request)}},
            matrix_file_name("solution", request),
            {{"precision", std::string{name_of(precision)}}}};
  }
};

inline Facts sizes_of(const Shape& shape, const std::string& prefix = "") {
  return {{prefix + "rows", std::int64_t{shape.rows}},
          {prefix + "cols", std::int64_t{shape.cols}},
          {prefix + "nnz", std::int64_t{shape.entries}}};
}

}  // namespace seedjudge::sparse
