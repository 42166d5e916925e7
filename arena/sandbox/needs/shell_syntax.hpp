#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// As much of the shell's syntax as it takes to see which files a command names.
namespace seedjudge::sandbox {

using Words = std::vector<std::string>;

/// The words of each command or pipeline, with quotes and comments removed and nothing expanded. Each > and | is a
/// word.
std::vector<Words> shell_commands(std::string_view text);
/// The words of all the commands, in one list.
Words shell_words(std::string_view text);

/// The script's lines, without those of here-documents that are only printed or discarded.
std::vector<std::string> shell_code_lines(std::string_view script);
bool only_prints(const Words& command);

/// The variables that a script has set so far.
class ShellVariables {
 public:
  /// Records the assignments among the words, and substitutes the values and defaults that are known.
  Words expand(Words words);

 private:
  [[nodiscard]] std::string expanded(std::string_view word) const;

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace seedjudge::sandbox
