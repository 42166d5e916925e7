#include "cli/scaffold/scaffold.hpp"

#include <algorithm>
#include <array>
#include <map>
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

/// The contents of the new folder's files, by name.
using Files = std::map<std::string, std::string>;

/// One way to write a solver. Its example for a challenge is examples/FOLDER/CHALLENGE.EXTENSION.
struct Recipe {
  std::string_view kind;
  std::string_view language;
  std::string_view folder;
  std::string_view extension;
  std::string_view new_name;  ///< If it is empty, the example keeps its name.
  std::string_view manifest;  ///< The lines of solver.ini, in which {0} stands for the file's name.
};

// The examples in C are also valid C++.
constexpr std::array<Recipe, 10> recipes{
    {{"linked", "cpp", "cpp", ".cpp"},
     {"linked", "cuda", "cuda", ".cu"},
     {"library", "cpp", "library", ".c", "solver.cpp",
      "build = c++ -O2 -std=c++20 -shared -fPIC {0} -o solver.so\nlibrary = solver.so\n"},
     {"library", "c", "library", ".c", "solver.c",
      "build = cc -O2 -shared -fPIC {0} -o solver.so\nlibrary = solver.so\n"},
     {"library", "cuda", "library", ".cu", "solver.cu",
      "device = gpu\n"
      "build = nvcc -O3 -std=c++17 -arch=native --extended-lambda -shared -Xcompiler -fPIC {0} -o solver.so\n"
      "library = solver.so\n"},
     {"library", "rust", "library", ".rs", "solver.rs",
      "build = rustc -O --edition 2021 --crate-type cdylib {0} -o solver.so\nlibrary = solver.so\n"},
     {"program", "python", "python", ".py", "", "run = python3 {0} {{instance}} {{solution}}\n"},
     {"program", "cpp", "program", ".c", "solver.cpp",
      "build = c++ -O2 {0} -o solver\nrun = ./solver {{instance}} {{solution}}\n"},
     {"program", "c", "program", ".c", "solver.c",
      "build = cc -O2 {0} -o solver\nrun = ./solver {{instance}} {{solution}}\n"},
     {"function", "python", "function", ".py", "solver.py", "function = {0}:solve\n"}}};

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

std::optional<std::string> example_text(const Recipe& recipe, std::string_view stem, std::string_view extension) {
  for (const ExampleFile& file : example_files())
    if (file.path == formatted("{}/{}{}", recipe.folder, stem, extension)) return std::string{file.text};
  return std::nullopt;
}

std::string no_such_recipe(std::string_view challenge, const std::optional<std::string>& kind,
                           const std::optional<std::string>& language) {
  std::string choices;
  for (const Recipe& recipe : recipes)
    if (example_text(recipe, challenge, recipe.extension))
      choices += formatted("\n  --kind {} --language {}", recipe.kind, recipe.language);
  return formatted("there is no example {} of {}{}; {}", kind ? *kind + " solver" : "solver", challenge,
                   language ? " in " + *language : "",
                   choices.empty() ? "'seedjudge new challenge' writes one that shows how to add any solver"
                                   : "there are:" + choices);
}

/// The solver's source, the build file, and each neighbouring module or header that the source uses.
Files files_of(const Recipe& recipe, const std::string& name, const std::string& text) {
  Files files{{name, text}};
  const auto says = [&](const std::string& line) { return text.find('\n' + line + '\n') != std::string::npos; };
  for (const ExampleFile& other : examples_in(recipe.folder)) {
    const fs::path file = fs::path{other.path}.filename();
    if (file == "CMakeLists.txt" || says("import " + file.stem().string()) ||
        says("mod " + file.stem().string() + ';') || says("#include \"" + file.string() + '"'))
      files.emplace(file, other.text);
  }
  return files;
}

/// Collects the commands that a file suggests, which are its lines that start with "$ ". Such a line may be in a
/// comment, and continues after a backslash.
void add_commands(std::string_view text, std::vector<std::string>& commands) {
  std::istringstream lines{std::string{text}};
  for (std::string line; std::getline(lines, line);) {
    line.erase(0, line.find_first_not_of("#/ "));
    if (!line.starts_with("$ ")) continue;
    for (std::string rest; line.ends_with('\\') && std::getline(lines, rest); line += trim(rest)) line.pop_back();
    commands.push_back(line.substr(2));
  }
}

Scaffold write_project(const Files& files, const fs::path& folder) {
  guard_output(folder);
  make_folder(folder);
  if (std::error_code unreadable; !fs::is_empty(folder, unreadable))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} is not empty; name a new folder", quote(folder.native()))};

  Scaffold scaffold;
  for (const auto& [name, text] : files) {
    scaffold.files.push_back(name);
    write_file(folder / name, with_hint(text));
    add_commands(text, scaffold.commands);
  }
  return scaffold;
}

}  // namespace

Scaffold scaffold_solver(const AnyChallenge& challenge, const std::optional<std::string>& kind,
                         const std::optional<std::string>& language, const fs::path& folder) {
  const auto* recipe = std::ranges::find_if(recipes, [&](const Recipe& one) {
    return one.kind == kind.value_or(std::string{one.kind}) &&
           one.language == language.value_or(std::string{one.language}) &&
           example_text(one, challenge.name(), one.extension);
  });
  if (recipe == recipes.end())
    throw InputError{ErrorCode::unsupported, no_such_recipe(challenge.name(), kind, language)};

  const std::string name =
      recipe->new_name.empty() ? formatted("{}{}", challenge.name(), recipe->extension) : std::string{recipe->new_name};
  Files files = files_of(*recipe, name, example_text(*recipe, challenge.name(), recipe->extension).value());
  if (recipe->kind == "linked" || (!kind && recipe->language == "python")) return write_project(files, folder);

  const std::string command = formatted("seedjudge solve {} --track {} --seed demo --solver ./", challenge.name(),
                                        challenge.info().standard_tracks.front());
  files["solver.ini"] = formatted("# $ {}\nchallenge = {}\n{}{}", command, challenge.name(),
                                  formatted_from(recipe->manifest, fmt::make_format_args(name)),
                                  example_text(*recipe, challenge.name(), ".ini").value_or(""));
  return {.files = write_project(files, folder).files, .commands = {command}};
}

Scaffold scaffold_challenge(const fs::path& folder) {
  Files files;
  for (const ExampleFile& file : examples_in("challenge")) files.emplace(fs::path{file.path}.filename(), file.text);
  return write_project(files, folder);
}

}  // namespace seedjudge
