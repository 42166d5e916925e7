#include "challenges/kronecker/columns.hpp"

#include <algorithm>
#include <vector>

#include "challenges/kronecker/partition_text.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

constexpr std::array<std::size_t, 3> usual_order{0, 1, 2};

std::string_view unquoted(std::string_view cell) {
  cell = trim(cell);
  return cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"') ? trim(cell.substr(1, cell.size() - 2))
                                                                          : cell;
}

/// A separator within quotes or brackets belongs to its cell.
std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  bool quoted = false;
  for (std::size_t at = 0, start = 0, depth = 0; at <= line.size(); ++at) {
    if (at == line.size() || (line[at] == separator && !quoted && depth == 0)) {
      if (separator != ' ' || at > start) cells.push_back(unquoted(line.substr(start, at - start)));
      start = at + 1;
    } else if (line[at] == '"') {
      quoted = !quoted;
    } else if (!quoted && std::string_view{"[({"}.find(line[at]) != line.npos) {
      ++depth;
    } else if (!quoted && depth > 0 && std::string_view{"])}"}.find(line[at]) != line.npos) {
      --depth;
    }
  }
  return cells;
}

std::string digits_in(std::string_view text) {
  std::string digits{text};
  std::erase_if(digits, [](char letter) { return letter < '0' || letter > '9'; });
  return digits;
}

}  // namespace

std::optional<Columns> Columns::named_by(std::string_view line, const TextReader& reader) {
  Columns columns;
  const std::size_t first_separator = line.find_first_of(",;\t");
  columns.separator_ = first_separator == line.npos ? ' ' : line[first_separator];
  const std::string lower = lower_case(line);
  const std::vector<std::string_view> names = cells_of(lower, columns.separator_);
  // A cell that begins as a partition does is data, whatever labels stand around it.
  if (names.empty() || std::ranges::any_of(names, [](auto name) { return name.find_first_of("0123456789[({") == 0; }))
    return std::nullopt;

  const auto column_of = [&](std::initializer_list<std::string_view> spellings) -> std::optional<std::size_t> {
    const auto matches = [&](std::string_view name) { return std::ranges::count(spellings, name) > 0; };
    const auto found = std::ranges::find_if(names, matches);
    if (found == names.end()) return std::nullopt;
    if (std::ranges::count_if(names, matches) > 1)
      reader.fail(ErrorCode::duplicate, formatted("two columns are named {}", quote(*found)));
    return found - names.begin();
  };
  const auto lambda = column_of({"lambda", "λ"});
  const auto mu = column_of({"mu", "μ", "µ"});
  const auto nu = column_of({"nu", "ν"});
  if (!lambda || !mu || !nu) {
    // Other names, such as lambda1, lambda2 and lambda3, stand in the usual order.
    const std::string digits = digits_in(line);
    if ((names[0].starts_with("lambda") || names[0].starts_with("λ")) && (digits.empty() || digits == "123"))
      return columns;
    return std::nullopt;
  }
  columns.count_ = names.size();
  columns.partitions_ = {*lambda, *mu, *nu};
  columns.value_ = column_of({"g", "coefficient"});
  // The only other column is the coefficient, whatever its name. Four places add up to 6.
  if (!columns.value_ && names.size() <= 4) columns.value_ = 6 - *lambda - *mu - *nu;
  return columns;
}

std::string_view Columns::cell_in(std::string_view row, std::size_t column, const TextReader& reader) const {
  const std::vector<std::string_view> cells = cells_of(row, separator_);
  if (column >= cells.size() || cells.size() > std::max<std::size_t>(count_, value_.value_or(0) + 1))
    reader.fail(ErrorCode::count_mismatch,
                formatted("this row has {} cells, but the heading has {}; a partition goes in quotes or brackets",
                          cells.size(), count_));
  return cells[column];
}

Triple Columns::triple_in(std::string_view row, const TextReader& reader) const {
  if (partitions_ == usual_order && count_ == 3) return parse_triple(row, reader);
  std::string text;
  for (const std::size_t column : partitions_) text += formatted("[{}]", cell_in(row, column, reader));
  return parse_triple(text, reader);
}

std::pair<Triple, std::string_view> Columns::triple_and_value_in(std::string_view row, const TextReader& reader) const {
  if (!value_) reader.fail(ErrorCode::bad_header, "the heading has no column g for the coefficient");
  if (partitions_ != usual_order || count_ > 4) return {triple_in(row, reader), cell_in(row, *value_, reader)};
  // In the usual order, the partitions may be typed in any way.
  const std::size_t separator = row.find_last_of(",;\t");
  const std::string_view value = unquoted(row.substr(separator + 1));
  // Where the coefficient is missing, the line ends as a partition does.
  if (separator == row.npos || value.find_first_of("])}\"") != row.npos)
    reader.fail(ErrorCode::bad_syntax, "expected three partitions and their coefficient");
  return {parse_triple(row.substr(0, separator), reader), value};
}

}  // namespace seedjudge::kronecker
