#include "arena/sandbox/needs/diagnosis.hpp"

#include <unistd.h>

#include <algorithm>

#include "arena/folder/unseen.hpp"
#include "arena/sandbox/needs/imports.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/needs/shell_syntax.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {
namespace {

bool printed_any(const Ending& ending, std::initializer_list<const char*> signs) {
  const std::string text = lower_case(formatted("{}\n{}", ending.stdout_tail, ending.stderr_tail));
  return std::ranges::any_of(signs, [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

/// Looks for the messages that the shell, the C library, Python, Java, Node, Perl and Ruby print for a missing file.
bool tells_of_missing_file(const Ending& ending) {
  return printed_any(ending, {"not found", "can't cd", "no such file", "no module named", "could not find",
                              "noclassdeffound", "cannot find module", "can't locate", "cannot load such file"});
}

/// Maps each of the solver's files that may be a script to the name by which its author knows it.
std::map<std::filesystem::path, std::filesystem::path> scripts_of(const std::string& command, const Task& task) {
  std::map<std::filesystem::path, std::filesystem::path> scripts;
  if (!task.folder)
    for (const std::filesystem::path& file : own_files_of(command, /*with_data=*/false))
      scripts[file] = file.lexically_proximate(std::filesystem::current_path());
  else
    for (const std::string& word : shell_words(command))
      if (std::error_code missing; is_within(canonical(*task.folder / word, missing), *task.folder))
        scripts[*task.folder / word] = word;
  return scripts;
}

/// Reports a carriage return or a byte order mark, which the kernel and the shell treat as part of a word. Other
/// interpreters accept them, once they have started.
std::string editor_marks(const std::string& command, const Task& task, const Ending& ending) {
  constexpr std::size_t enough_bytes = 4096;
  constexpr int cannot_start = 126;
  constexpr int not_found = 127;
  if (command.find('\r') != std::string::npos)
    return "; the command holds a carriage return, as from a file with Windows line ends (CR LF)";
  for (const auto& [file, known_as] : scripts_of(command, task)) {
    const std::string start = start_of(file, enough_bytes);
    const std::string name = printable(known_as.native());
    const bool is_started_by_name = access(file.c_str(), X_OK) == 0;
    if (start.starts_with("\xEF\xBB\xBF#!") && is_started_by_name && printed_any(ending, {"#!"}))
      return formatted("; {} has a byte order mark before its #!; save it as UTF-8 without one", name);
    const bool did_not_start = start.starts_with("#!") && (ending.status == cannot_start || ending.status == not_found);
    if (start.find("\r\n") != std::string::npos && (is_shell_script(file, start) || did_not_start))
      return formatted("; {} has Windows line ends (CR LF); convert it with dos2unix, or sed -i 's/\\r$//'", name);
  }
  return "";
}

std::string java_heap(const std::string& command, const Ending& ending) {
  if (printed_any(ending, {"java heap space", "gc overhead limit"}))
    return "; Java's heap is full: raise -Xmx, or --memory-limit if the command gives no -Xmx";
  const auto is_java = [](const std::filesystem::path& path) { return path.filename() == "java"; };
  if (ending.outcome == Outcome::out_of_memory && std::ranges::any_of(needs_of(command), is_java))
    return "; Java fills its heap before it collects garbage, so keep -Xmx well below the limit";
  return "";
}

}  // namespace

std::string likely_causes(const std::string& command, const Task& task, const Ending& ending) {
  if (ending.outcome == Outcome::timed_out) return "";
  if (std::string cause = editor_marks(command, task, ending) + java_heap(command, ending); !cause.empty())
    return cause;
  std::string causes;
  if (ending.outcome == Outcome::no_answer && command.find("{solution}") == std::string::npos)
    causes += "; the command does not name that file, and standard output is not taken as the answer";
  if (task.folder && tells_of_missing_file(ending))
    if (const std::string unseen = folder::why_unseen(formatted("{}\n{}", ending.stdout_tail, ending.stderr_tail),
                                                      task.isolation.folder_origin, *task.folder);
        !unseen.empty())
      return causes + unseen;
  if (!task.isolation.sandboxed) return causes;
  if (tells_of_missing_file(ending))
    causes += task.folder ? "; a solver sees only its own folder, so put what it needs there, or add --share PATH"
                          : "; if it needs a file that the sandbox hides, add --share PATH, or give its folder a "
                            "solver.ini and use --solver ./FOLDER, which shows it all";
  if (ending.outcome == Outcome::crashed && !has_own_proc())
    causes += formatted("; it may need /proc, as Java and CUDA do: {}; {}", masked_proc().cause, masked_proc().remedy);
  return causes;
}

}  // namespace seedjudge::sandbox
