#include "arena/sandbox/needs/shell_syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "common/text.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {
namespace {

std::size_t name_length(std::string_view text) {
  return std::ranges::find_if(text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }) -
         text.begin();
}

/// The program that a command runs. It is empty if the command has a pipe or a command substitution.
std::string_view lone_program_of(const Words& command) {
  static constexpr std::array<std::string_view, 4> keywords{"then", "else", "do", "{"};
  const auto does_more = [](const std::string& word) {
    return word == "|" || word.find("$(") != std::string::npos || word.find('`') != std::string::npos;
  };
  const auto program =
      std::ranges::find_if(command, [](const std::string& word) { return std::ranges::count(keywords, word) == 0; });
  return program == command.end() || std::ranges::any_of(command, does_more) ? std::string_view{} : *program;
}

/// If this line opens a here-document that serves as a comment or a message, returns the word that ends it.
std::optional<std::string> end_of_prose(std::string_view line) {
  const std::size_t mark = line.find("<<");
  if (mark == std::string_view::npos || line.substr(mark).starts_with("<<<")) return std::nullopt;
  const std::vector<Words> commands = shell_commands(line);
  const Words after = shell_words(line.substr(mark + (line.substr(mark).starts_with("<<-") ? 3 : 2)));
  if (commands.size() != 1 || after.empty() ||
      std::ranges::count(commands.front(), after.front()) + std::ranges::count(commands.front(), '-' + after.front()) ==
          0)
    return std::nullopt;
  const std::string_view program = lone_program_of(commands.front());
  const bool is_saved = line.find('>') != line.find(">&");
  return program == ":" || (program == "cat" && !is_saved) ? std::optional{after.front()} : std::nullopt;
}

}  // namespace

std::vector<Words> shell_commands(std::string_view text) {
  constexpr std::string_view separators = " \t\n;&|<()`";
  std::vector<Words> commands(1, Words(1));
  char open_quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    Words& words = commands.back();
    const char letter = text[i];
    const char before = i == 0 ? ' ' : text[i - 1];
    if (letter == '\\' && open_quote != '\'' && i + 1 < text.size())
      words.back() += text[++i];
    else if (open_quote == 0 ? letter == '"' || letter == '\'' : letter == open_quote)
      open_quote = open_quote == 0 ? letter : '\0';
    else if (open_quote == 0 && letter == '#' && words.back().empty() && separators.find(before) != separators.npos)
      i = std::min(text.find('\n', i), text.size()) - 1;
    else if (open_quote != 0 || (letter != '>' && separators.find(letter) == separators.npos))
      words.back() += letter;
    else if (letter == '>' || (letter == '|' && before != '|' && !text.substr(i).starts_with("||")))
      words.insert(words.end(), {std::string{letter}, ""});
    else if (letter == ' ' || letter == '\t' || letter == '<' || (letter == '&' && before == '>'))
      words.emplace_back();
    else
      commands.emplace_back(1);
  }
  for (Words& words : commands) std::erase(words, "");
  std::erase(commands, Words{});
  return commands;
}

Words shell_words(std::string_view text) {
  Words words;
  for (const Words& command : shell_commands(text)) words.insert(words.end(), command.begin(), command.end());
  return words;
}

std::vector<std::string> shell_code_lines(std::string_view script) {
  std::vector<std::string> lines;
  std::optional<std::string> end;
  for (std::string& line : pieces_of(script, "\r\n"))
    if (!end)
      end = end_of_prose(lines.emplace_back(std::move(line)));
    else if (trim(line) == *end)
      end.reset();
  return lines;
}

bool only_prints(const Words& command) {
  const std::string_view program = lone_program_of(command);
  return program == "echo" || program == "printf";
}

Words ShellVariables::expand(Words words) {
  for (std::string& word : words) {
    word = expanded(word);
    if (const std::size_t length = name_length(word); length > 0 && word[length] == '=')
      values_[word.substr(0, length)] = word.substr(length + 1);
  }
  return words;
}

std::string ShellVariables::expanded(std::string_view word) const {
  constexpr std::size_t longest_word = 1024;
  std::string text{word};
  // From the right, so that a default is expanded before the braces around it.
  for (std::size_t at = text.size(); at-- > 0 && text.size() <= longest_word;) {
    if (text[at] != '$') continue;
    const bool in_braces = text[at + 1] == '{';
    const std::string_view rest = std::string_view{text}.substr(at + (in_braces ? 2 : 1));
    const std::size_t length = name_length(rest);
    const std::size_t end = in_braces ? rest.find('}') : length;
    if (end == std::string_view::npos) continue;
    const std::string_view modifier = rest.substr(length, end - length);
    const bool has_default = modifier.starts_with(":-") || modifier.starts_with(":=");
    const auto known = values_.find(rest.substr(0, length));
    if (!has_default && (known == values_.end() || !modifier.empty())) continue;
    const std::string value{known == values_.end() ? modifier.substr(2) : known->second};
    text.replace(at, end + (in_braces ? 3 : 1), value);
  }
  return text.size() <= longest_word ? text : std::string{word};
}

}  // namespace seedjudge::sandbox
