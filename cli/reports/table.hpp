#pragma once

#include <string>
#include <utility>
#include <vector>

namespace seedjudge::cli {

/// Indented rows of a label and a text, with the texts aligned and wrapped.
class Table {
 public:
  /// Breaks lines between words.
  void add(std::string label, const std::string& text);
  /// Puts commas between the items, and breaks lines only there. No items make no row.
  void add_list(std::string label, std::vector<std::string> items);

  [[nodiscard]] std::string text() const;

 private:
  std::vector<std::pair<std::string, std::vector<std::string>>> rows_;
};

/// Indented rows of equal length, in columns. The first `text_columns` are flush left, and the others flush right.
/// The first row holds the headings, and a column with nothing under its heading is left out.
std::string in_columns(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns = 1);

}  // namespace seedjudge::cli
