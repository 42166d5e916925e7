#include "challenges/sparse/files/files.hpp"

#include "challenges/challenge.hpp"
#include "challenges/sparse/files/binary_file.hpp"
#include "challenges/sparse/files/market_file.hpp"
#include "challenges/sparse/generator/recipe.hpp"
#include "challenges/sparse/structure.hpp"
#include "common/files/file_name.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {

SettingSpec input_precision_key() {
  return precision_key("the type of the values; by default f64, or a binary file's own");
}

std::vector<Matrix> read_inputs(std::span<const std::filesystem::path> files, std::optional<Precision> precision,
                                ThreadPool& threads) {
  std::vector<Matrix> matrices;
  for (const std::filesystem::path& path : files) {
    InputFile file{path, &threads};
    if (!is_binary_matrix(file.bytes())) {
      matrices.push_back(read_market(std::move(file), precision.value_or(Precision::f64), threads));
      continue;
    }
    const std::string name = file.name();
    for (const Matrix& matrix : read_binary(std::move(file)))
      matrices.push_back(checked_input(matrix, precision, name, threads));
  }
  return in_one_precision(std::move(matrices));
}

Matrix read_answer(const std::filesystem::path& file, const Shape& expected, ThreadPool& threads) try {
  InputFile input{file, &threads};
  if (!is_binary_matrix(input.bytes())) return read_market_answer(std::move(input), expected, threads);
  const std::string name = input.name();
  const std::vector<Matrix> matrices = read_binary(std::move(input));
  if (matrices.size() != 1)
    throw format_error(ErrorCode::wrong_format, name, formatted("holds {} matrices, not one", matrices.size()));
  const Matrix& answer = matrices.front();
  // Drop the arrays if the dimensions are wrong, because hashing COO allocates an offset for each row that the file
  // claims.
  if (answer.rows != expected.rows || answer.cols != expected.cols)
    return {Shape{Layout::csr, answer.precision, answer.rows, answer.cols, answer.entries}};
  return answer;
} catch (const FormatError& error) {
  throw MalformedSolution{error};
}

bool has_binary_name(const std::filesystem::path& file) { return uncompressed_name(file).ends_with(".sjm"); }

void write_matrices(const std::vector<Matrix>& matrices, const std::filesystem::path& file, ThreadPool& threads) {
  OutputFile output{file};
  for (const Matrix& matrix : matrices) {
    if (has_binary_name(file))
      write_binary(matrix, output);
    else
      write_market(matrix, output, threads);
  }
  output.commit();
}

}  // namespace seedjudge::sparse
