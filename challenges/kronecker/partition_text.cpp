#include "challenges/kronecker/partition_text.hpp"

#include <charconv>
#include <utility>

#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::kronecker {
namespace {

/// Brackets, quotes, bars and semicolons end a partition. So does a blank, outside them and away from a comma.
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

  /// As in 1^12, 1^{12} or 1¹².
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

}  // namespace seedjudge::kronecker
