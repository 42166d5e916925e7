#pragma once

#include <array>
#include <optional>

#include "challenges/kronecker/partitions.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::kronecker {

/// Takes what is left of the reader's line, without a comment or a spreadsheet's empty cells at its end.
std::string_view rest_of_line(TextReader& reader);

/// Whether `word` is the format tag `mark`, such as kronecker-table/1, in any letter case. A tag with another version
/// throws an error at the reader's line.
bool is_mark(std::string_view word, std::string_view mark, const TextReader& reader);

/// Parses three partitions of one number, in notations such as `3,1`, `[3, 1]`, `(2^2,1)` and `"2 2"`. Errors name the
/// reader's line.
Triple parse_triple(std::string_view text, const TextReader& reader);

/// The columns of a CSV file that hold the three partitions and their coefficient. Other columns are ignored.
class Columns {
 public:
  /// The order lambda, mu, nu, g.
  Columns() = default;
  /// Parses a heading, and returns nothing if the line is not one. In this class, errors name the reader's line.
  static std::optional<Columns> named_by(std::string_view line, const TextReader& reader);

  [[nodiscard]] Triple triple_in(std::string_view row, const TextReader& reader) const;
  [[nodiscard]] std::pair<Triple, std::string_view> triple_and_value_in(std::string_view row,
                                                                        const TextReader& reader) const;

 private:
  [[nodiscard]] std::string_view cell_in(std::string_view row, std::size_t column, const TextReader& reader) const;

  char separator_ = ',';
  std::size_t count_ = 3;
  std::array<std::size_t, 3> partitions_{0, 1, 2};
  std::optional<std::size_t> value_ = 3;
};

}  // namespace seedjudge::kronecker
