#include "cli/scaffold/scaffold.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>

#include "arena/challenge/manifest.hpp"
#include "arena/external/placeholders.hpp"
#include "arena/folder/solver_folder.hpp"
#include "arena/folder/source.hpp"
#include "arena/output_guard.hpp"
#include "cli/scaffold/example_files.hpp"
#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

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

/// Stands for CHALLENGE in the examples that fit any challenge folder.
constexpr std::string_view outline_stem = "any";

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

std::string no_such_recipe(std::string_view challenge, std::string_view stem, const std::optional<std::string>& kind,
                           const std::optional<std::string>& language) {
  std::string choices;
  for (const Recipe& recipe : recipes)
    if (example_text(recipe, stem, recipe.extension))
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

void require_new_folder(const fs::path& folder) {
  std::error_code unreadable;
  if (folder.empty() || exists(folder, unreadable)) make_folder(folder);  // It refuses what is no folder.
  if (exists(folder, unreadable) && !fs::is_empty(folder, unreadable))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} is not empty; name a new folder", quote(folder.native()))};
}

void start_folder(const fs::path& folder) {
  require_new_folder(folder);
  guard_output(folder);
  make_folder(folder);
}

Scaffold write_project(const Files& files, const fs::path& folder) {
  start_folder(folder);
  Scaffold scaffold;
  for (const auto& [name, text] : files) {
    scaffold.files.push_back(name);
    make_folder((folder / name).parent_path());
    write_file(folder / name, with_hint(text));
    add_commands(text, scaffold.commands);
  }
  return scaffold;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

/// The command that tries a solver folder, from within it.
std::string trial_of(const AnyChallenge& challenge, const fs::path& folder) {
  std::string name{challenge.name()};
  if (const auto& own = challenge.info().folder) {
    name = (own->path.lexically_relative(weakly_canonical(absolute(folder))) / "").string();
    if (!is_inert(name)) name = formatted("'{}'", replaced(name, "'", R"('\'')"));
  }
  const std::string& track = challenge.info().standard_tracks.front();
  return formatted("seedjudge solve {}{} --seed demo --solver ./", name, track.empty() ? "" : " --track " + track);
}

Scaffold copy_solver(const AnyChallenge& challenge, const fs::path& original, const fs::path& folder) {
  manifest_in(original, challenge.name());
  const folder::Source source{original, {folder}};
  start_folder(folder);
  source.copy_to(folder);
  Scaffold scaffold{.commands = {trial_of(challenge, folder)}};
  for (const fs::path& file : std::set<fs::path>{fs::directory_iterator{folder}, {}})
    scaffold.files.push_back(file.filename());
  return scaffold;
}

/// The folder's name in lower case, with a hyphen for each run of characters that a challenge's name cannot have.
std::string challenge_name_for(const fs::path& folder) {
  std::string given = lower_case((absolute(folder) / "").lexically_normal().parent_path().filename().native());
  std::ranges::replace_if(
      given, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
  std::string name;
  for (const std::string& word : pieces_of(given, "-")) name += name.empty() ? word : '-' + word;
  challenge_folder::require_free_name(name);
  return name;
}

/// A file of the C++ example, for a challenge of another name. Its identifiers get a suffix, because the bare name may
/// be a keyword, or one of the framework's or CMake's own.
std::string renamed_source(std::string text, const std::string& name) {
  if (name == "knapsack") return text;
  std::string type;
  for (const std::string& word : pieces_of(name, "-_"))
    type += static_cast<char>(std::toupper(word[0])) + word.substr(1);
  if (std::isalpha(type.empty() ? ' ' : type[0]) == 0) type.insert(0, "The");
  // The name itself may hold the example's, so every place is marked before any is filled.
  for (const char* before :
       {"seedjudge::", "add_library(", "target_link_libraries(", "PRIVATE ", "add_executable(", "COMMAND "})
    text = replaced(text, concat(before, "knapsack"), concat(before, "@identifier@"));
  text = replaced(replaced(text, "0-1 knapsack", "@problem@"), "knapsack", "@name@");
  text = replaced(text, "Knapsack", type + "Challenge");
  text = replaced(text, "@identifier@", lower_case(type) + "_challenge");
  return replaced(replaced(text, "@problem@", "0-1 knapsack"), "@name@", name);
}

}  // namespace

Scaffold scaffold_solver(const AnyChallenge& challenge, const std::optional<std::string>& kind,
                         const std::optional<std::string>& language, const fs::path& folder) {
  const auto& own = challenge.info().folder;
  if (own && own->solver && !kind && !language) return copy_solver(challenge, *own->solver, folder);
  const std::string_view stem = own ? outline_stem : challenge.name();
  // An outline is a program unless the user asks for more, and in Python unless the user names a language.
  const std::optional<std::string> wanted_kind = own ? kind.value_or("program") : kind;
  const auto* recipe = std::ranges::find_if(recipes, [&](const Recipe& one) {
    return one.kind == wanted_kind.value_or(std::string{one.kind}) &&
           one.language == language.value_or(std::string{one.language}) && example_text(one, stem, one.extension);
  });
  if (recipe == recipes.end())
    throw InputError{ErrorCode::unsupported, no_such_recipe(challenge.name(), stem, kind, language)};

  const std::string name = recipe->new_name.empty() ? formatted("{}{}", own ? "solver" : stem, recipe->extension)
                                                    : std::string{recipe->new_name};
  Files files = files_of(*recipe, name, example_text(*recipe, stem, recipe->extension).value());
  if (recipe->kind == "linked" || (!wanted_kind && recipe->language == "python")) return write_project(files, folder);

  const std::string command = trial_of(challenge, folder);
  files["solver.ini"] = formatted("# $ {}\nchallenge = {}\n{}{}", command, challenge.name(),
                                  formatted_from(recipe->manifest, fmt::make_format_args(name)),
                                  example_text(*recipe, stem, ".ini").value_or(""));
  return {.files = write_project(files, folder).files, .commands = {command}};
}

Scaffold scaffold_challenge(const std::string& language, const fs::path& folder) {
  const bool is_linked = language == "cpp";
  const std::string examples = is_linked ? "challenge/" : formatted("challenge-{}/", language);
  std::vector<ExampleFile> originals = example_files();
  std::erase_if(originals, [&](const ExampleFile& file) { return !file.path.starts_with(examples); });
  if (originals.empty())
    throw InputError{ErrorCode::unsupported,
                     formatted("there is no example challenge in {}; take python, c or cpp. The challenge.ini of the "
                               "first two may name programs in any language",
                               language)};
  require_new_folder(folder);
  const std::string name = challenge_name_for(folder);
  Files files;
  for (const ExampleFile& file : originals) {
    const std::string path = replaced(std::string{file.path.substr(examples.size())}, "knapsack", name);
    const std::string text{file.text};
    if (!files.emplace(path, is_linked ? renamed_source(text, name) : replaced(text, "salesman", name)).second)
      throw InputError{ErrorCode::duplicate, formatted("the example has a file {} already; choose another name", path)};
  }
  return write_project(files, folder);
}

}  // namespace seedjudge
