#include "arena/sandbox/needs/needs.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <vector>

#include "arena/kept_files.hpp"
#include "arena/sandbox/needs/environments.hpp"
#include "arena/sandbox/needs/imports.hpp"
#include "arena/sandbox/needs/run_path.hpp"
#include "arena/sandbox/needs/shell_syntax.hpp"
#include "common/system/search_path.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

/// Shell scripts do not count as code, because the script that starts the judge may contain the seed.
constexpr std::array code_extensions{".py", ".so", ".jar", ".class", ".js",     ".mjs", ".rb",  ".pl",  ".pm", ".lua",
                                     ".jl", ".R",  ".cu",  ".cubin", ".fatbin", ".ptx", ".awk", ".cjs", ".php"};
/// Only these parts of an installation are shared, because its folder may also hold a project or the user's
/// credentials.
constexpr std::array installation_parts{"bin",
                                        "lib",
                                        "lib64",
                                        "libexec",
                                        "pyvenv.cfg",
                                        "shims",
                                        "versions",
                                        "version",
                                        "plugins",
                                        "pyenv.d",
                                        "condabin",
                                        "conda-meta/history",
                                        "etc/profile.d/conda.sh"};

fs::file_type type_of(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type();
}

/// Empty if there is no such file.
fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

bool is_file(const fs::path& path) { return type_of(path) == fs::file_type::regular; }
bool is_folder(const fs::path& path) { return type_of(path) == fs::file_type::directory; }
bool is_executable(const fs::path& path) { return is_file(path) && access(path.c_str(), X_OK) == 0; }

bool is_binary(const fs::path& file) { return is_file(file) && start_of(file, 4) == "\177ELF"; }
bool has_code_name(const fs::path& file) { return std::ranges::count(code_extensions, file.extension().native()) > 0; }
bool is_program(const fs::path& file) {
  return is_executable(file) || has_code_name(file) || file.extension() == ".sh";
}
bool is_package(const fs::path& folder) { return is_file(folder / "__init__.py"); }

/// The paths that one which starts with an expression may stand for: "$here/bin/x" gives itself, "bin/x" and "x".
std::vector<fs::path> endings_of(std::string_view path) {
  constexpr std::size_t longest_path = 1024;
  std::vector<fs::path> endings;
  if (path.size() > longest_path) return endings;
  for (std::size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
    slash = path.find('/');
    if (slash != 0 && !path.empty()) endings.emplace_back(path);
    if (path.starts_with("../")) break;
  }
  return endings;
}

bool is_in_stored_run(fs::path path) {
  for (; path.has_relative_path(); path = path.parent_path())
    if (is_stored_run(path)) return true;
  return false;
}

/// Whether a path exists and is not a symbolic link that leads out of its folder.
bool stays_in_folder(const fs::path& path) {
  return type_of(path) != fs::file_type::not_found && is_within(real_path(path), real_path(path.parent_path()));
}

/// Collects the paths to share. Only the command comes from the user, so only it can bring in data files. What a
/// solver's own files refer to, in their text or by links, is shared only if it is code.
class Needs {
 public:
  void add_command(std::string_view command) {
    const Words words = ShellVariables{}.expand(shell_words(command));
    add_managed(managed_environments(words));
    fs::path entered = here_;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (word == ">" || (i > 0 && words[i - 1] == ">")) continue;
      add_word(word);
      if (const std::size_t equals = word.find('='); equals != std::string::npos)
        add_assignment(word.substr(0, equals), word.substr(equals + 1));
      if (i == 0) continue;
      if (words[i - 1] == "cd") entered = word.find_first_of("~$") == 0 ? expanded(word) : entered / word;
      if (entered != here_) add_word((entered / word).lexically_normal());
      if (words[i - 1] == "-c") add_command(word);
      if (words[i - 1] == "-c" || words[i - 1] == "-m")
        for (const std::string& module : imports_of(".py", (words[i - 1] == "-m" ? "import " : "") + word).modules)
          add_module(entered, module);
    }
  }

  void add_search_path(const char* name) {
    for (const std::string& folder : pieces_of(environment_variable(name), ":")) add(here_ / folder);
  }

  [[nodiscard]] const std::set<fs::path>& paths() const { return paths_; }
  /// The paths that belong to the solver itself, as opposed to its interpreter and the system.
  [[nodiscard]] const std::set<fs::path>& own() const { return own_; }

 private:
  /// Returns whether the path is new and safe to share.
  bool add(const fs::path& path) {
    const fs::path real = real_path(path);
    if (real.empty() || is_within(here_, real) || is_within(home_, real) || is_in_stored_run(real)) return false;
    return paths_.insert(path).second;
  }

  [[nodiscard]] fs::path expanded(const std::string& word) const {
    const std::size_t slash = word.find('/');
    if (slash == std::string::npos) return here_ / word;
    const std::string first = word.substr(0, slash);
    if (first == "~" || first == "$HOME" || first == "${HOME}") return home_ / word.substr(slash + 1);
    return here_ / (first == "$PWD" || first == "${PWD}" || first == "$(pwd)" ? word.substr(slash + 1) : word);
  }

  void add_assignment(const std::string& name, const std::string& value) {
    add_word(value);
    for (const std::string& item : pieces_of(value, ":")) {
      add_environment(expanded(item));
      if (name == "PATH") search_path_.insert(search_path_.begin(), expanded(item));
      if (name != "PYTHONPATH" && name != "LD_LIBRARY_PATH") continue;
      if (const fs::path real = real_path(expanded(item)); add(expanded(item)) && is_within(real, here_))
        own_.insert(real);
    }
  }

  void add_environment(const fs::path& path) {
    const auto environment = environment_at(path);
    if (!environment) return;
    add_installation(*environment / "bin");
    add_interpreter(*environment / "bin/python3");
  }

  void add_managed(const std::set<std::string>& environments) {
    for (const std::string& environment : environments) add_environment(here_ / environment);
    if (environments.empty()) return;
    for (const char* manager : {"conda", "mamba", "micromamba", "uv"}) add_program(on_path(manager));
  }

  void add_word(const std::string& word) {
    const fs::path file = expanded(word);
    if (word.find('/') == std::string::npos)
      add_program(on_path(word));
    else
      add_environment(file);
    if (!is_file(file)) return;
    const fs::path real = real_path(file);
    if (is_program(real))
      add_program(file);
    else if (is_within(real, here_))
      add(file);
    if (paths_.contains(file)) own_.insert(real);
  }

  /// Empty if the search path has no such program.
  [[nodiscard]] fs::path on_path(const std::string& name) const {
    for (const std::string& folder : search_path_)
      if (fs::path file = here_ / folder / name; is_executable(file)) return file;
    return {};
  }

  void add_interpreter(const std::string& name) {
    const fs::path file = name.find('/') == std::string::npos ? on_path(name) : here_ / name;
    if (is_binary(file) || (file.parent_path().filename() == "shims" && stays_in_folder(file))) add_program(file);
  }

  /// Python looks for modules in `top`, which is the folder of the first script.
  void add_program(const fs::path& file, const fs::path& top = {}) {
    if (!add(file)) return;
    if (file.filename().native().starts_with("python")) add_python_choices();
    const fs::path real = real_path(file);
    const bool is_linked_from_installation = add_installation(file.parent_path());
    if (is_in_system_folder(real)) return;
    const bool is_installed = add_installation(real.parent_path()) || is_linked_from_installation;
    if (!is_installed) own_.insert(real);
    if (is_binary(real)) return is_installed ? void() : add_libraries_of(real);

    const std::string script = start_of(real, longest_script);
    if (script.starts_with("#!"))
      for (const std::string& word : pieces_of(script.substr(2, script.find('\n') - 2), " \t\r")) add_interpreter(word);
    if (is_installed) return;
    const bool is_text = script.find('\0') == std::string::npos;
    if (is_text) add_imports(imports_of(real, script), real.parent_path(), top.empty() ? real.parent_path() : top);
  }

  [[nodiscard]] bool is_in_system_folder(const fs::path& path) const {
    return is_within(path, "/usr") && !is_within(path, here_);
  }

  /// Shares the installation that a folder of programs belongs to, and returns whether there is one.
  bool add_installation(const fs::path& programs) {
    const fs::path root = programs.parent_path();
    if ((programs.filename() != "bin" && programs.filename() != "shims") || root == "/usr" || root == "/") return false;
    const bool is_virtual = is_file(root / "pyvenv.cfg");
    const bool is_personal = is_within(here_, root.lexically_normal()) || root == home_;
    if (!is_virtual && (is_personal || !(is_folder(root / "lib") || is_folder(root / "versions")))) return false;
    for (const char* part : installation_parts)
      if (is_within(real_path(root / part), real_path(root))) add(root / part);
    if (is_virtual)
      for (const std::string& line : pieces_of(start_of(root / "pyvenv.cfg", 4096), "\r\n"))
        if (line.starts_with("home = ")) add_interpreter(line.substr(line.find('=') + 2) + "/python3");
    return true;
  }

  /// The packages of `pip install --user`, and the file in which pyenv finds the version.
  void add_python_choices() {
    add(home_ / ".local/lib");
    for (fs::path folder = here_; folder.has_relative_path(); folder = folder.parent_path())
      if (const fs::path file = folder / ".python-version"; is_file(file) && !fs::is_symlink(file)) add(file);
  }

  const std::vector<fs::path>& libraries_in(const fs::path& folder) {
    const auto [known, is_new] = libraries_.try_emplace(folder);
    std::error_code ignored;
    if (is_new)
      for (const fs::path& path : fs::directory_iterator{folder, ignored})
        if (path.filename().native().find(".so") != std::string::npos && is_binary(path)) known->second.push_back(path);
    return known->second;
  }

  /// Shares the libraries beside a binary, and those in the project folders that its run path names.
  void add_libraries_of(const fs::path& binary) {
    std::vector<fs::path> folders{binary.parent_path()};
    for (const fs::path& folder : run_path_of(binary))
      if (const fs::path real = real_path(folder); is_within(real, here_) || is_within(real, binary.parent_path()))
        folders.push_back(real);
    for (const fs::path& folder : folders)
      for (const fs::path& path : libraries_in(folder))
        if (add(path) && own_.insert(real_path(path)).second) add_libraries_of(path);
  }

  [[nodiscard]] std::set<fs::path> module_path_of(const Imports& imports, const fs::path& folder,
                                                  const fs::path& top) const {
    constexpr std::size_t most_places = 16;
    std::set<fs::path> places{top};
    if (!imports.extends_module_path) return places;
    for (const std::string& path : imports.files)
      for (const fs::path& ending : endings_of(path))
        for (const fs::path& place : {real_path(folder / ending), real_path(here_ / ending)})
          if (is_folder(place) && (is_within(place, folder) || is_within(place, here_)) && places.size() < most_places)
            places.insert(place);
    return places;
  }

  void add_imports(const Imports& imports, const fs::path& folder, const fs::path& top) {
    add_managed(imports.environments);
    for (const fs::path& place : module_path_of(imports, folder, top))
      for (const std::string& module : imports.modules) add_module(place, module);
    for (const std::string& path : imports.files) {
      const std::string name = fs::path{path}.filename();
      if (name.find(' ') == std::string::npos && name.find("python") != std::string::npos) add_interpreter("python3");
      if (name == "java") add_interpreter("java");
      const std::vector<fs::path> endings = endings_of(path);
      for (const fs::path& ending : endings)
        if (add_code(folder, ending, top) || (top != folder && add_code(top, ending, top))) break;
      if (path.find('/') == std::string::npos) continue;
      add_environment(expanded(path));
      for (const fs::path& ending : endings) add_environment(folder / ending);
    }
  }

  /// Shares the code of this name, and returns whether there is any. Libraries and Java classes may be named without
  /// their extensions.
  bool add_code(const fs::path& folder, const fs::path& name, const fs::path& top) {
    return std::ranges::any_of(std::array{"", ".so", ".class"}, [&](const char* extension) {
      const fs::path file = (folder / name).lexically_normal() += extension;
      if (!(is_within(file, folder) || is_within(file, here_)) || !is_code(file)) return false;
      add_program(file, file.extension() == ".py" ? fs::path{} : top);
      return true;
    });
  }

  void add_module(const fs::path& top, const fs::path& module) {
    fs::path folder = top;
    for (const fs::path& name : module) {
      if (is_package(folder / name)) return add_package(folder / name, top);
      if (const fs::path file = folder / name += ".py"; is_code(file)) add_program(file, top);
      // A compiled module has its platform in its name, as in fast.cpython-312-x86_64-linux-gnu.so.
      for (const fs::path& file : libraries_in(folder))
        if (file.filename().native().starts_with(name.native() + '.')) add_program(file);
      if (!is_folder(folder /= name)) return;
    }
  }

  void add_package(const fs::path& package, const fs::path& top) {
    if (!add(package)) return;
    own_.insert(real_path(package));
    // A package's modules may import others that lie beside it. A package larger than this is taken to be a third-party
    // library, which does not import its user's code.
    constexpr std::size_t most_modules = 200;
    std::vector<fs::path> modules;
    std::error_code ignored;
    for (const fs::path& file :
         fs::recursive_directory_iterator{package, fs::directory_options::skip_permission_denied, ignored}) {
      if (file.extension() == ".py" && is_file(file)) modules.push_back(file);
      if (modules.size() > most_modules) return;
    }
    for (const fs::path& file : modules)
      for (const std::string& module : imports_of(file, start_of(file, longest_script)).modules)
        add_module(top, module);
  }

  static constexpr std::size_t longest_script = 1 << 20;

  fs::path here_ = fs::current_path();
  fs::path home_ = environment_variable("HOME");
  std::vector<std::string> search_path_ = pieces_of(search_path(), ":");
  std::map<fs::path, std::vector<fs::path>> libraries_;
  std::set<fs::path> paths_;
  std::set<fs::path> own_;
};

}  // namespace

std::set<fs::path> needs_of(std::string_view command) {
  Needs needs;
  needs.add_command(command);
  needs.add_search_path("LD_LIBRARY_PATH");
  needs.add_search_path("PYTHONPATH");
  return needs.paths();
}

std::vector<fs::path> own_files_of(std::string_view command, bool with_data) {
  Needs needs;
  needs.add_command(command);
  std::vector<fs::path> files;
  for (const fs::path& path : needs.own()) {
    if (is_file(path) && (with_data || is_program(path) || is_binary(path))) files.push_back(path);
    std::error_code no_package;
    for (const fs::path& file :
         fs::recursive_directory_iterator{path, fs::directory_options::skip_permission_denied, no_package})
      if (is_file(file) && has_code_name(file)) files.push_back(file);
  }
  std::erase_if(files, [](const fs::path& file) { return access(file.c_str(), R_OK) != 0; });
  return files;
}

bool is_code(const fs::path& file) { return is_file(file) && (has_code_name(real_path(file)) || is_binary(file)); }

std::string start_of(const fs::path& file, std::size_t bytes) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  std::string text(missing ? 0 : std::min<std::uintmax_t>(bytes, size), '\0');
  std::ifstream{file, std::ios::binary}.read(text.data(), std::ssize(text));
  return text;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto rest = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first;
  return rest == folder.end() || rest->empty();
}

}  // namespace seedjudge::sandbox
