#include "challenges/kronecker/files/triple_text.hpp"

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::kronecker {
namespace {

/// Brackets, quotes, vertical bars and semicolons end a partition. So does white space, unless it is inside brackets or
/// quotes, or next to a comma.
class TripleParser {
 public:
  TripleParser(std::string_view text, const TextReader& reader) : text_{text}, rest_{text}, reader_{reader} {}

  Triple parse() {
    while (!rest_.empty()) {
      if (rest_[0] >= '0' && rest_[0] <= '9')
        take_part();
      else
        take_mark();
    }
    if (!awaited_.empty() || quoted_) fail(ErrorCode::bad_syntax, "a bracket or quote is not closed");
    end_partition();
    if (found_ != triple_.size())
      fail(ErrorCode::bad_syntax, formatted("expected three partitions, as in 3,1 2,2 2,1,1, but found {}", found_));
    for (const Partition other : triple_)
      if (other.size() != triple_[0].size())
        fail(ErrorCode::dimension_mismatch,
             formatted("[{}] is a partition of {}, but [{}] of {}; all three must be of the same n", other.text(),
                       other.size(), triple_[0].text(), triple_[0].size()));
    return triple_;
  }

 private:
  static constexpr std::size_t deepest = 8;

  [[noreturn]] void fail(ErrorCode code, std::string_view cause) const {
    reader_.fail(code, formatted("{}, in {}", cause, quote(text_)));
  }

  int take_number() {
    unsigned number = 0;
    const auto [end, status] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (status == std::errc::invalid_argument)
      fail(ErrorCode::bad_syntax, "^ must be followed by the number of equal parts");
    rest_.remove_prefix(end - rest_.data());
    return status != std::errc{} || number > max_n ? max_n + 1 : static_cast<int>(number);
  }

  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::optional<int> take_raised_digit() {
    constexpr std::array<std::string_view, 10> digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (std::size_t digit = 0; digit < digits.size(); ++digit)
      if (take(digits[digit])) return digit;
    return std::nullopt;
  }

  /// Reads an optional repeat count, as in 1^12, 1^{12} or 1¹².
  int take_exponent() {
    if (take("^{")) {
      const int copies = take_number();
      if (!take("}")) fail(ErrorCode::bad_syntax, "^{ must be closed after the number of equal parts");
      return copies;
    }
    if (take("^")) return take_number();
    std::optional<int> copies;
    while (const auto digit = take_raised_digit()) copies = std::min(max_n + 1, 10 * copies.value_or(0) + *digit);
    return copies.value_or(1);
  }

  void take_part() {
    is_empty_ = false;
    if (!std::exchange(after_comma_, false) && awaited_.empty() && !quoted_) end_partition();
    const int part = take_number();
    int copies = take_exponent();
    if (copies > 0 && last_ && part > *last_)
      fail(ErrorCode::inconsistent,
           formatted("the parts are out of order: {} follows {}, and they must not rise", part, *last_));
    if ((sum_ += part * copies) > max_n) fail(ErrorCode::limit_exceeded, formatted("n is past the limit of {}", max_n));
    if (copies > 0) last_ = part;
    for (; part > 0 && copies > 0; --copies) parts_[count_++] = part;
  }

  void take_mark() {
    const char mark = rest_[0];
    if (mark == ',') {
      if (std::exchange(after_comma_, true) && last_)
        fail(ErrorCode::missing_value, "a part is missing between two commas");
    } else if (mark != ' ' && mark != '\t') {
      constexpr std::string_view opening = "[({";
      constexpr std::string_view closing = "])}";
      if (const std::size_t kind = opening.find(mark); kind != std::string_view::npos) {
        if (awaited_.size() == deepest)
          fail(ErrorCode::limit_exceeded, formatted("brackets are nested past the limit of {} levels", deepest));
        awaited_ += closing[kind];
        is_empty_ = true;
      } else if (closing.find(mark) != std::string_view::npos) {
        if (!awaited_.ends_with(mark)) fail(ErrorCode::bad_syntax, "a bracket closes that was not opened");
        if (is_empty_) fail(ErrorCode::bad_syntax, "a partition has no part above 0");
        awaited_.pop_back();
      } else if (mark == '"') {
        quoted_ = !quoted_;
      } else if (mark != ';' && mark != '|') {
        fail(ErrorCode::bad_number, formatted("unexpected {} where parts are whole numbers above 0", quote(rest_)));
      }
      end_partition();
    }
    rest_.remove_prefix(1);
  }

  void end_partition() {
    if (!std::exchange(last_, std::nullopt)) return;
    if (std::exchange(sum_, 0) == 0) fail(ErrorCode::bad_syntax, "a partition has no part above 0");
    if (found_ < triple_.size()) triple_[found_] = Partition::of(std::span{parts_}.first(count_));
    ++found_;
    count_ = 0;
  }

  std::string_view text_;
  std::string_view rest_;
  const TextReader& reader_;
  Triple triple_;
  std::size_t found_ = 0;
  std::array<int, max_n> parts_{};
  std::size_t count_ = 0;
  int sum_ = 0;
  std::optional<int> last_;
  std::string awaited_;    ///< The brackets that have yet to close.
  bool is_empty_ = false;  ///< No part has come since a bracket opened.
  bool quoted_ = false;
  bool after_comma_ = false;
};

}  // namespace

std::string_view rest_of_line(TextReader& reader) {
  std::string_view line = reader.rest_of_line();
  line = line.substr(0, line.find('#'));
  return line.substr(0, line.find_last_not_of(" \t,;") + 1);
}

bool is_mark(std::string_view word, std::string_view mark, const TextReader& reader) {
  const std::size_t version_at = mark.find('/') + 1;
  if (lower_case(word.substr(0, version_at)) != mark.substr(0, version_at)) return false;
  const auto stated = parse_number<std::int64_t>(word.substr(version_at));
  if (stated) reader.expect_version(*stated, parse_number<std::int64_t>(mark.substr(version_at)).value());
  return stated.has_value();
}

Triple parse_triple(std::string_view text, const TextReader& reader) { return TripleParser{text, reader}.parse(); }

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
  // If any cell begins like a partition, the line is data and not a heading.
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
    // Columns with other names, such as lambda1, lambda2 and lambda3, are taken in the default order.
    const std::string digits = digits_in(line);
    if ((names[0].starts_with("lambda") || names[0].starts_with("λ")) && (digits.empty() || digits == "123"))
      return columns;
    return std::nullopt;
  }
  columns.count_ = names.size();
  columns.partitions_ = {*lambda, *mu, *nu};
  columns.value_ = column_of({"g", "coefficient"});
  // The remaining column is the coefficient, whatever its name. The indices 0 to 3 add up to 6.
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
  // With the columns in the default order, the partitions may use any notation that `parse_triple` accepts.
  const std::size_t separator = row.find_last_of(",;\t");
  const std::string_view value = unquoted(row.substr(separator + 1));
  // A closing bracket or quote in the last cell means that the coefficient is missing.
  if (separator == row.npos || value.find_first_of("])}\"") != row.npos)
    reader.fail(ErrorCode::bad_syntax, "expected three partitions and their coefficient");
  return {parse_triple(row.substr(0, separator), reader), value};
}

}  // namespace seedjudge::kronecker
