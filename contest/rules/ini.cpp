#include "contest/rules/ini.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest::ini {
namespace {

constexpr std::size_t max_rules_bytes = 1 << 20;
constexpr std::size_t max_rules_lines = 5000;
constexpr std::size_t max_board_name = 40;

/// Tabs, and the no-break spaces of text that was copied from a web page, become plain spaces.
std::string with_plain_spaces(std::string_view text) {
  std::string plain{text};
  for (std::size_t at = 0; (at = plain.find("\xc2\xa0", at)) != std::string::npos;) plain.replace(at, 2, " ");
  std::ranges::replace(plain, '\t', ' ');
  return std::string{trim(plain)};
}

std::string_view without_comment(std::string_view text) {
  return trim(text.substr(0, std::min(text.find(" #"), text.find(" ;"))));
}

std::string_view value_of(std::string_view key, std::string_view text) {
  const std::string_view bare = trim(text);
  if (bare.starts_with('"') || bare.starts_with('\''))
    if (const std::size_t end = bare.find(bare.front(), 1);
        end != std::string_view::npos && without_comment(bare.substr(end + 1)).empty())
      return bare.substr(1, end - 1);
  // A title may well be "Contest #3".
  return key == "title" ? trim(text.substr(0, text.find(" # "))) : without_comment(text);
}

Section read_heading(std::string_view line, const TextReader& text) {
  line = without_comment(line);
  const std::string name = lower_case(trim(line.substr(1, line.size() - 2)));
  if (!line.ends_with(']') || name.empty() || name.size() > max_board_name ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    text.fail(ErrorCode::bad_syntax,
              formatted("expected [NAME], a board's name of up to {} letters, digits, - and _, but found {}",
                        max_board_name, quote(line)));
  return {name, text.line_number()};
}

Assignment read_assignment(std::string_view line, const TextReader& text) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos)
    text.fail(ErrorCode::bad_syntax, formatted("expected KEY = VALUE or [BOARD], but found {}", quote(line)));
  std::string key = lower_case(trim(line.substr(0, equals)));
  std::ranges::replace(key, '-', '_');
  Assignment assignment{key, std::string{value_of(key, line.substr(equals + 1))}, text.line_number()};
  if (assignment.value.empty()) text.fail(ErrorCode::missing_value, formatted("{} has no value", quote(key)));
  return assignment;
}

}  // namespace

const Assignment* Section::find(std::string_view key) const {
  const auto found = std::ranges::find(assignments, key, &Assignment::key);
  return found == assignments.end() ? nullptr : &*found;
}

std::vector<Section> read_sections(TextReader& text) {
  if (text.bytes_left() > max_rules_bytes)
    text.fail_file(ErrorCode::limit_exceeded, formatted("past the limit of {} bytes", max_rules_bytes));
  std::vector<Section> sections(1);
  while (text.next_filled_line()) {
    if (text.line_number() > max_rules_lines)
      text.fail(ErrorCode::limit_exceeded, formatted("past the limit of {} lines", max_rules_lines));
    const std::string line = with_plain_spaces(text.rest_of_line());
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      Section section = read_heading(line, text);
      if (std::ranges::count(sections, section.name, &Section::name) > 0)
        text.fail(ErrorCode::duplicate, formatted("there is a board {} already", section.name));
      sections.push_back(std::move(section));
      continue;
    }
    Assignment assignment = read_assignment(line, text);
    if (const Assignment* earlier = sections.back().find(assignment.key); earlier != nullptr && earlier->key != "input")
      text.fail(ErrorCode::duplicate, formatted("{} was given on line {} already", quote(earlier->key), earlier->line));
    sections.back().assignments.push_back(std::move(assignment));
  }
  return sections;
}

}  // namespace seedjudge::contest::ini
