#include "arena/challenge/verdict_text.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"
#include "common/report/figures.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::challenge_folder {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::size_t max_reason_bytes = 1000;
constexpr std::size_t max_metrics = 100;
constexpr std::size_t max_metric_letters = 64;
constexpr std::size_t max_acceptance_bytes = 1 << 16;

[[noreturn]] void refuse_printed(std::string_view found, std::string_view expected) {
  throw InputError{ErrorCode::challenge_failed, formatted("expected {}, but found {}", expected, quote(found))};
}

/// A reason may quote the solution, so it is made one short line that a record can hold.
std::string reason_in(std::string_view text) {
  std::string reason;
  for (const std::string& word : pieces_of(pages::shortened(text, max_reason_bytes), blanks))
    reason += formatted("{}{}", reason.empty() ? "" : " ", word);
  if (!is_plain_text(reason))
    std::ranges::replace_if(
        reason, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return reason.empty() ? "the verifier gave no reason" : reason;
}

Quality quality_in(const std::string& word) {
  if (const auto whole = parse_number<std::int64_t>(word)) return *whole;
  if (const auto real = parse_number<double>(word)) return *real;
  refuse_printed(word, "a number");
}

Fact metric_in(const std::string& line, const Facts& earlier) {
  const std::vector<std::string> words = pieces_of(line, blanks);
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (words.size() != 2 || words[0].size() > max_metric_letters || !std::ranges::all_of(words[0], is_letter))
    refuse_printed(line, "a metric as 'NAME NUMBER' after the verdict");
  if (lower_case(words[0]) == "valid" || lower_case(words[0]) == "rejected")
    refuse_printed(line, "one verdict, and no metric named valid or rejected");
  if (earlier.size() == max_metrics || std::ranges::count(earlier, words[0], &Fact::name) > 0)
    refuse_printed(line, formatted("up to {} metrics with different names", max_metrics));
  if (const auto whole = parse_number<std::int64_t>(words[1])) return {words[0], *whole};
  if (const auto real = parse_number<double>(words[1]); real && std::isfinite(*real)) return {words[0], *real};
  refuse_printed(line, "a metric with a finite number");
}

}  // namespace

Verdict read_verdict(std::string_view printed, Ranking ranking) {
  printed.remove_prefix(std::min(printed.find_first_not_of(blanks), printed.size()));
  const std::string first_word = lower_case(printed.substr(0, printed.find_first_of(blanks)));
  if (first_word == "rejected" || first_word == "rejected:")
    return {.rejection = Rejection{.code = "rejected", .message = reason_in(printed.substr(first_word.size()))}};

  const bool has_quality = ranking == Ranking::quality;
  const std::string_view expected =
      has_quality ? "'valid QUALITY' or 'rejected REASON'" : "'valid' or 'rejected REASON', as time alone ranks";
  if (first_word != "valid" || printed.size() > max_acceptance_bytes) refuse_printed(printed, expected);
  const std::vector<std::string> lines = pieces_of(printed, "\r\n");
  const std::vector<std::string> words = pieces_of(lines.front(), blanks);
  if (words.size() != (has_quality ? 2 : 1)) refuse_printed(lines.front(), expected);
  Verdict verdict;
  if (has_quality) verdict.quality = quality_in(words[1]);
  for (const std::string& line : std::span{lines}.subspan(1))
    if (!trim(line).empty()) verdict.metrics.push_back(metric_in(line, verdict.metrics));
  return verdict;
}

}  // namespace seedjudge::challenge_folder
