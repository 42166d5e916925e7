#include "common/text/ini.hpp"

#include <algorithm>
#include <boost/property_tree/ini_parser.hpp>
#include <sstream>

#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::ini {
namespace {

namespace tree = boost::property_tree;

/// Tabs, and the no-break spaces of text that was copied from a web page, become plain spaces.
std::string with_plain_spaces(std::string_view text) {
  std::string plain{text};
  for (std::size_t at = 0; (at = plain.find("\xc2\xa0", at)) != std::string::npos;) plain.replace(at, 2, 1, ' ');
  std::ranges::replace(plain, '\t', ' ');
  return std::string{trim(plain)};
}

std::string_view without_comment(std::string_view text) {
  return trim(text.substr(0, std::min(text.find(" #"), text.find(" ;"))));
}

std::string_view unquoted_value(std::string_view text, bool is_free_text) {
  const std::string_view bare = trim(text);
  if (bare.starts_with('"') || bare.starts_with('\''))
    if (const std::size_t end = bare.find(bare.front(), 1);
        end != std::string_view::npos && without_comment(bare.substr(end + 1)).empty())
      return bare.substr(1, end - 1);
  return is_free_text ? trim(text.substr(0, text.find(" # "))) : without_comment(text);
}

[[noreturn]] void refuse_line(const TextReader& text, std::string_view line) {
  text.fail(ErrorCode::bad_syntax, formatted("expected KEY = VALUE or [NAME], but found {}", quote(line)));
}

/// Boost gets one line at a time, because it keeps no line numbers and allows no key twice. The tree is empty for a
/// comment, and otherwise has one child, which has children of its own only if it is a section.
tree::ptree parse_line(const TextReader& text, const std::string& line) try {
  // Boost drops a section that has no key.
  std::istringstream stream{line.starts_with('[') ? line + "\nkey=" : line};
  tree::ptree parsed;
  tree::read_ini(stream, parsed);
  return parsed;
} catch (const tree::ini_parser_error&) {
  refuse_line(text, line);
}

}  // namespace

const Assignment* Section::find(std::string_view key) const {
  const auto found = std::ranges::find(assignments, key, &Assignment::key);
  return found == assignments.end() ? nullptr : &*found;
}

std::vector<Section> read_sections(TextReader& text, const Dialect& dialect) {
  if (text.bytes_left() > max_bytes)
    text.fail_file(ErrorCode::limit_exceeded, formatted("past the limit of {} bytes", max_bytes));
  std::vector<Section> sections(1);
  while (text.next_filled_line()) {
    if (text.line_number() > max_lines)
      text.fail(ErrorCode::limit_exceeded, formatted("past the limit of {} lines", max_lines));
    const std::string line = with_plain_spaces(text.rest_of_line());
    const tree::ptree parsed = parse_line(text, line);
    if (parsed.empty()) continue;
    const auto& [written, content] = parsed.front();
    std::string name = lower_case(written);

    if (!content.empty()) {
      const std::string_view heading = without_comment(line);
      if (name.empty() || heading.find(']') != heading.size() - 1) refuse_line(text, line);
      if (const auto earlier = std::ranges::find(sections, name, &Section::name); earlier != sections.end())
        text.fail(ErrorCode::duplicate, formatted("{} was begun on line {} already", quote(name), earlier->line));
      sections.push_back({name, text.line_number()});
      continue;
    }

    std::ranges::replace(name, '-', '_');
    const Assignment* earlier = sections.back().find(name);
    if (earlier != nullptr && std::ranges::count(dialect.repeatable, name) == 0)
      text.fail(ErrorCode::duplicate, formatted("{} was given on line {} already", quote(name), earlier->line));
    // A space before the value decides whether a # at its start begins a comment.
    const std::string value = line.ends_with(' ' + content.data()) ? ' ' + content.data() : content.data();
    const bool is_free_text = std::ranges::count(dialect.free_text, name) > 0;
    sections.back().assignments.push_back({name, std::string{unquoted_value(value, is_free_text)}, text.line_number()});
  }
  return sections;
}

}  // namespace seedjudge::ini
