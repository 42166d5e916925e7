#include "challenges/sparse/matrix_arrays.hpp"

#include "common/text/format.hpp"

namespace seedjudge::sparse {

void add_matrix(Arrays& arrays, const std::string& prefix, const Matrix& matrix) {
  const char* row_index = matrix.layout == Layout::coo ? "row_ids" : "offsets";
  arrays.arrays.push_back({prefix + row_index, Element::i32, matrix.row_index.bytes()});
  arrays.arrays.push_back({prefix + "columns", Element::i32, matrix.columns.bytes()});
  arrays.arrays.push_back({prefix + "values", element_for(matrix.precision), matrix.values});
}

Matrix matrix_in(const Arrays& arrays, const std::string& prefix, Layout layout, Index rows, Index cols) {
  const NamedArray& values = arrays[prefix + "values"];
  return {{layout, precision_for(values.type), rows, cols, static_cast<Index>(values.size())},
          arrays[prefix + "offsets"].as<Index>(),
          arrays[prefix + "columns"].as<Index>(),
          values.bytes};
}

std::size_t fingerprint_of(const Arrays& arrays, const std::string& prefix, Layout layout) {
  if (layout == Layout::dense) return arrays.fingerprint({prefix + "values"});
  return arrays.fingerprint({prefix + "offsets", prefix + "columns"});
}

std::vector<AnswerArray> answer_arrays(const Shape& shape, std::uint64_t most_entries) {
  const std::uint64_t entries = std::min<std::uint64_t>(most_entries, max_entries);
  const bool is_dense = shape.layout == Layout::dense;
  return {{"offsets", Element::i32, is_dense ? 0 : shape.rows + std::uint64_t{1}},
          {"columns", Element::i32, is_dense ? 0 : entries},
          {"values", element_for(shape.precision), entries},
          {"row_ids", Element::i32, is_dense ? 0 : entries}};
}

Matrix answer_in(const Arrays& answer, const Shape& expected) {
  const NamedArray& values = answer["values"];
  if (values.type != element_for(expected.precision))
    throw_malformed_answer(
        formatted("'values' holds {}; it must hold {}", name_of(values.type), name_of(expected.precision)));
  Matrix matrix{expected, {}, {}, values.bytes};
  if (expected.layout == Layout::dense) {
    if (values.size() != expected.entries)
      throw_malformed_answer(formatted("'values' has {} elements; it must have {}", values.size(), expected.entries));
    return matrix;
  }
  matrix.entries = static_cast<Index>(values.size());
  matrix.layout = answer.has("row_ids") && !answer.has("offsets") ? Layout::coo : Layout::csr;
  matrix.row_index =
      answer.integers<Index>(matrix.layout == Layout::coo ? "row_ids" : "offsets", matrix.row_index_size());
  matrix.columns = answer.integers<Index>("columns", matrix.entries);
  return matrix;
}

std::optional<Settings> similar_track(const std::string& track) {
  Settings given = Settings::parse(track);
  if (!given.has("family")) return std::nullopt;
  if (!given.has("g")) return given;
  // A stencil's pattern follows from its size alone. A larger one leaves a solver with memory enough for the real one,
  // but near the limits it may not exist.
  constexpr std::int64_t surely_extensible = 200;
  const std::int64_t side = given.integer("g", 1, max_dimension);
  Settings other = Settings::parse(formatted("g={}", side < surely_extensible ? side + 1 : side - 1));
  other.add_missing(given);
  return other;
}

double density_of(const Shape& shape) { return shape.entries / std::max(1.0 * shape.rows * shape.cols, 1.0); }

Settings random_track(const Shape& shape, double density) {
  const std::string family = shape.layout == Layout::dense ? "dense" : formatted("random,density={:.3e}", density);
  return Settings::parse(
      formatted("family={},rows={},cols={},precision={}", family, shape.rows, shape.cols, name_of(shape.precision)));
}

}  // namespace seedjudge::sparse
