#include "arena/folder/unseen.hpp"

#include <set>

#include "arena/folder/exclusions.hpp"
#include "arena/kept_files.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/sandbox.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

/// It looks at each step of the path, which is relative and has no "..".
std::string cause_for(const std::filesystem::path& path, const std::filesystem::path& source,
                      const std::filesystem::path& copy) {
  std::error_code missing;
  std::filesystem::path step;
  for (const std::filesystem::path& name : path) {
    step /= name;
    const std::string shown = printable(step.native());
    if (!exists(symlink_status(source / step, missing))) break;
    if (!exists(symlink_status(copy / step, missing)))
      return formatted("; {} is left out of the solver, {}", shown,
                       is_secret(source / step) || is_kept_by_the_judge(source / step)
                           ? "as it holds a key, a token or a run"
                           : formatted("as {} lists it, or as it is a tool's own file", ignore_file_name));
    if (is_symlink(source / step, missing) && exists(source / step, missing) &&
        !sandbox::is_within(canonical(source / step, missing), canonical(source, missing)))
      return formatted("; {} is a link that leads out of the folder, so put a copy in its place", shown);
  }
  return "";
}

}  // namespace

std::string why_unseen(std::string_view complaint, const std::filesystem::path& source,
                       const std::filesystem::path& copy) {
  constexpr std::size_t most_causes = 3;
  std::set<std::string> causes;
  for (const std::string& word : pieces_of(complaint, " \t\n'\"`:,;()[]<>"))
    // Python names a module without its extension.
    for (std::filesystem::path path : {word, word + ".py"}) {
      path = (sandbox::solver_folder / path).lexically_normal().lexically_relative(sandbox::solver_folder);
      if (path.empty() || *path.begin() == ".." || causes.size() == most_causes) continue;
      if (std::string cause = cause_for(path, source, copy); !cause.empty()) causes.insert(std::move(cause));
    }
  std::string text;
  for (const std::string& cause : causes) text += cause;
  return text;
}

}  // namespace seedjudge::folder
