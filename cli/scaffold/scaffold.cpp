#include "cli/scaffold/scaffold.hpp"

#include <algorithm>
#include <sstream>

#include "arena/output_guard.hpp"
#include "cli/scaffold/example_files.hpp"
#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

namespace fs = std::filesystem;

std::vector<ExampleFile> examples_in(std::string_view folder) {
  std::vector<ExampleFile> files = example_files();
  std::erase_if(files, [&](const ExampleFile& file) { return fs::path{file.path}.parent_path() != folder; });
  return files;
}

/// Tells find_package where this program is: in a build folder, or in the bin/ of an installation.
std::string with_hint(std::string text) {
  const std::size_t call = text.find("find_package(seedjudge ");
  std::error_code unknown;
  const fs::path home = fs::read_symlink("/proc/self/exe", unknown).parent_path();
  if (call == std::string::npos || unknown) return text;
  std::string escaped;
  for (const char letter : (home.filename() == "bin" ? home.parent_path() : home).string())
    escaped += formatted("{}{}", letter == '"' || letter == '\\' || letter == '$' ? "\\" : "", letter);
  return text.insert(text.find(')', call), formatted(" HINTS \"{}\"", escaped));
}

/// A command may follow the sign of a comment, and goes on in the next line after a backslash.
void add_commands(std::string_view text, std::vector<std::string>& commands) {
  std::istringstream lines{std::string{text}};
  for (std::string line; std::getline(lines, line);) {
    line.erase(0, line.find_first_not_of("#/ "));
    if (!line.starts_with("$ ")) continue;
    for (std::string rest; line.ends_with('\\') && std::getline(lines, rest); line += trim(rest)) line.pop_back();
    commands.push_back(line.substr(2));
  }
}

Scaffold copy_examples(const std::vector<ExampleFile>& files, const fs::path& folder) {
  guard_output(folder);
  make_folder(folder);
  if (std::error_code unreadable; !fs::is_empty(folder, unreadable))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} is not empty; name a new folder", quote(folder.native()))};

  Scaffold scaffold;
  for (const ExampleFile& file : files) {
    scaffold.files.push_back(fs::path{file.path}.filename());
    write_file(folder / scaffold.files.back(), with_hint(std::string{file.text}));
    add_commands(file.text, scaffold.commands);
  }
  return scaffold;
}

}  // namespace

Scaffold scaffold_solver(std::string_view challenge, std::string_view language, const fs::path& folder) {
  std::vector<ExampleFile> files = examples_in(language);
  const auto stem_of = [](const ExampleFile& file) { return fs::path{file.path}.stem().string(); };
  const auto solver = std::ranges::find(files, challenge, stem_of);
  if (solver == files.end())
    throw InputError{ErrorCode::unknown_solver, formatted("there is no example solver of {} in {}; 'seedjudge new "
                                                          "challenge' writes one that shows how to add any solver",
                                                          challenge, language)};

  // The build file comes along, and so does each module that the solver imports.
  const ExampleFile chosen = *solver;
  std::erase_if(files, [&](const ExampleFile& file) {
    return file.path != chosen.path && !file.path.ends_with("/CMakeLists.txt") &&
           chosen.text.find(formatted("\nimport {}\n", stem_of(file))) == std::string_view::npos;
  });
  return copy_examples(files, folder);
}

Scaffold scaffold_challenge(const fs::path& folder) { return copy_examples(examples_in("challenge"), folder); }

}  // namespace seedjudge
