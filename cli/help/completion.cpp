#include "cli/help/completion_words.hpp"
#include "cli/options/command.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

// Each script asks the program that is being typed for the completions, so a program with its own linked solvers
// completes those too.
const std::map<std::string, std::string> completion_scripts{{"bash", R"script(_seedjudge() {
  local line=${COMP_LINE:0:COMP_POINT} word
  word=${line##* }
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" completion --line="$line" 2> /dev/null)
  # Bash replaces only what follows the word's last '=' or ':'.
  COMPREPLY=("${COMPREPLY[@]#"${word%"$2"}"}")
}
complete -o default -F _seedjudge seedjudge
)script"},
                                                            {"zsh", R"script(#compdef seedjudge
_seedjudge() {
  compadd -- ${(f)"$(${~words[1]} completion --line="${words[1,CURRENT-1]} $PREFIX" 2> /dev/null)"} || _files
}
if [[ $funcstack[1] == _seedjudge ]]; then _seedjudge; else compdef _seedjudge seedjudge; fi
)script"},
                                                            {"fish", R"script(function __seedjudge_words
  set -l program (commandline -opc)[1]
  $program completion --line=(commandline -cp) 2> /dev/null
end
complete -c seedjudge -f -n 'count (__seedjudge_words) > /dev/null' -a '(__seedjudge_words)'
)script"}};

ExitStatus complete(const Arguments& arguments) {
  if (const auto line = arguments.value("line")) {
    const std::vector<std::string> words = completions_of(*line, all_commands());
    std::string text;
    for (const std::string& word : words) text += word + '\n';
    print_report(arguments, std::nullopt, report::plain(text, {{"words", words}}));
    return ExitStatus::done;
  }
  const auto& shells = arguments.operands();
  if (shells.size() != 1 || !completion_scripts.contains(shells[0]))
    throw InputError{ErrorCode::unknown_choice, "name a shell: bash, zsh or fish"};
  const std::string& script = completion_scripts.at(shells[0]);
  print_report(arguments, std::nullopt, report::plain(script, {{"script", script}}));
  return ExitStatus::done;
}

Command completion_command() {
  return {.name = "completion",
          .summary = "Print the script that lets a shell complete these commands",
          .usage = "(bash | zsh | fish | --line TEXT)",
          .options = {{"line", "TEXT", "print what the last word of this command line may become, as the scripts ask"}},
          .run = complete,
          .plain_examples = {"bash > seedjudge.bash", "--line 'seedjudge so'"}};
}

const CommandRegistration completion_registration{160, completion_command};

}  // namespace
}  // namespace seedjudge::cli
