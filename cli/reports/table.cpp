#include "cli/reports/table.hpp"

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

std::string in_columns(const std::vector<std::vector<std::string>>& rows, std::size_t text_columns) {
  const auto width_of = [](const std::string& utf8) {
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (std::size_t row = 1; row < rows.size(); ++row)
    for (std::size_t i = 0; i < widths.size(); ++i)
      if (!rows[row][i].empty()) widths[i] = std::max({widths[i], width_of(rows[row][i]), width_of(rows.front()[i])});

  std::string text;
  for (const std::vector<std::string>& cells : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - width_of(cells[i]), ' ');
      text += "  " + (i < text_columns ? cells[i] + padding : padding + cells[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace seedjudge::cli
