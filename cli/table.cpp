#include "cli/table.hpp"

#include <algorithm>

namespace seedjudge::cli {

void Table::add(std::string label, const std::string& text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1)
    words.push_back(text.substr(start, text.find(' ', start) - start));
  rows_.emplace_back(std::move(label), std::move(words));
}

void Table::add_list(std::string label, std::vector<std::string> items) {
  if (items.empty()) return;
  for (std::size_t i = 0; i + 1 < items.size(); ++i) items[i] += ',';
  rows_.emplace_back(std::move(label), std::move(items));
}

std::string Table::text() const {
  constexpr std::size_t page_width = 100;
  constexpr std::string_view indent = "  ";
  std::size_t margin = 0;
  for (const auto& [label, pieces] : rows_) margin = std::max(margin, indent.size() + label.size() + 1);

  std::string text;
  for (const auto& [label, pieces] : rows_) {
    std::string line = std::string{indent} + label;
    line.resize(margin, ' ');
    for (const std::string& piece : pieces) {
      if (line.size() > margin && line.size() + piece.size() >= page_width)
        text += std::exchange(line, std::string(margin, ' ')) + '\n';
      line += ' ' + piece;
    }
    text += line + '\n';
  }
  return text;
}

}  // namespace seedjudge::cli
