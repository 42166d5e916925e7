#include "arena/sandbox/needs.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "common/user_text.hpp"
#include "verifier/receipts/format.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

/// Shell scripts are left out: one that starts the judge holds the seed.
constexpr std::array code_extensions{".py", ".so", ".jar", ".class", ".js",     ".mjs", ".rb",  ".pl",  ".pm", ".lua",
                                     ".jl", ".R",  ".cu",  ".cubin", ".fatbin", ".ptx", ".awk", ".cjs", ".php"};
/// Not the whole of an installation, which may double as a project or hold its user's credentials.
constexpr std::array installation_parts{"bin",   "lib",      "lib64",   "libexec", "pyvenv.cfg",
                                        "shims", "versions", "version", "plugins", "pyenv.d"};

/// The words as a shell splits them, with quotes removed and nothing expanded. Each > is a word.
std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (letter == '\\' && open_quote != '\'' && i + 1 < command.size())
      words.back() += command[++i];
    else if (open_quote == 0 ? letter == '"' || letter == '\'' : letter == open_quote)
      open_quote = open_quote == 0 ? letter : '\0';
    else if (open_quote == 0 && letter == '>')
      words.insert(words.end(), {">", ""});
    else if (open_quote == 0 && std::string_view{" \t\n;&|<()`"}.find(letter) != std::string_view::npos)
      words.emplace_back();
    else
      words.back() += letter;
  }
  std::erase(words, "");
  return words;
}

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

std::string start_of(const fs::path& file, std::size_t bytes) {
  std::error_code ignored;
  std::string text(std::min<std::uintmax_t>(bytes, fs::file_size(file, ignored)), '\0');
  std::ifstream{file, std::ios::binary}.read(text.data(), std::ssize(text));
  return text;
}

bool is_binary(const fs::path& file) { return is_file(file) && start_of(file, 4) == "\177ELF"; }
bool has_code_name(const fs::path& file) { return std::ranges::count(code_extensions, file.extension().native()) > 0; }
bool is_program(const fs::path& file) {
  return is_executable(file) || has_code_name(file) || file.extension() == ".sh";
}
bool is_module(const fs::path& path) {
  return !path.empty() && is_file(has_code_name(path) ? path : path / "__init__.py");
}

bool is_in_stored_run(fs::path path) {
  for (; path.has_relative_path(); path = path.parent_path())
    if (is_file(path / receipts::job_file) &&
        (is_file(path / receipts::seal_file) || is_folder(path / receipts::journal_folder)))
      return true;
  return false;
}

/// Whether a path exists and is no link out of its folder.
bool stays_in_folder(const fs::path& path) {
  return type_of(path) != fs::file_type::not_found && is_within(real_path(path), real_path(path.parent_path()));
}

/// Only the command is the user's word. What a solver's own files ask for, by their text or by links, is held to code.
class Needs {
 public:
  void add_command(std::string_view command) {
    const std::vector<std::string> words = shell_words(command);
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (word == ">" || (i > 0 && words[i - 1] == ">")) continue;
      add_word(word);
      if (const std::size_t equals = word.find('='); equals != std::string::npos) add_word(word.substr(equals + 1));
      if (i == 0) continue;
      if (words[i - 1] == "-c") add_command(word);
      if (words[i - 1] == "-m") add_mentioned(here_, word);
    }
  }

  void add_search_path(const char* name) {
    for (const std::string& folder : pieces_of(environment_variable(name), ":")) add(here_ / folder);
  }

  [[nodiscard]] const std::set<fs::path>& paths() const { return paths_; }
  /// Those that are the solver itself, and not what it runs on.
  [[nodiscard]] const std::set<fs::path>& own() const { return own_; }

 private:
  /// Whether it was new, and fit to be shared.
  bool add(const fs::path& path) {
    const fs::path real = real_path(path);
    if (real.empty() || is_within(here_, real) || is_within(home_, real) || is_in_stored_run(real)) return false;
    return paths_.insert(path).second;
  }

  void add_word(const std::string& word) {
    if (word.find('/') == std::string::npos) add_program(on_path(word));
    const fs::path file = word.starts_with("~/") ? home_ / word.substr(2) : here_ / word;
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
    for (const std::string& folder : pieces_of(environment_variable("PATH"), ":"))
      if (fs::path file = here_ / folder / name; is_executable(file)) return file;
    return {};
  }

  void add_interpreter(const std::string& name) {
    const fs::path file = name.find('/') == std::string::npos ? on_path(name) : here_ / name;
    if (is_binary(file) || (file.parent_path().filename() == "shims" && stays_in_folder(file))) add_program(file);
  }

  void add_program(const fs::path& file) {
    constexpr std::size_t longest_script = 1 << 20;
    if (!add(file)) return;
    if (file.filename().native().starts_with("python")) add_python_choices();
    const fs::path real = real_path(file);
    const bool is_linked_from_installation = add_installation(file.parent_path());
    if (is_in_system_folder(real)) return;
    const bool is_installed = add_installation(real.parent_path()) || is_linked_from_installation;
    if (!is_installed) own_.insert(real);
    if (is_binary(real)) return is_installed ? void() : add_libraries(real.parent_path());

    const std::string script = start_of(real, longest_script);
    if (script.starts_with("#!"))
      for (const std::string& word : pieces_of(script.substr(2, script.find('\n') - 2), " \t\r")) add_interpreter(word);
    if (is_installed) return;
    if (script.find("python") != std::string::npos) add_interpreter("python3");
    if (script.find("java") != std::string::npos) add_interpreter("java");
    add_mentioned(real.parent_path(), script);
  }

  [[nodiscard]] bool is_in_system_folder(const fs::path& path) const {
    return is_within(path, "/usr") && !is_within(path, here_);
  }

  /// Whether a folder of programs is part of an installation.
  bool add_installation(const fs::path& programs) {
    const fs::path root = programs.parent_path();
    if ((programs.filename() != "bin" && programs.filename() != "shims") || root == "/usr" || root == "/") return false;
    const bool is_virtual = is_file(root / "pyvenv.cfg");
    const bool is_personal = is_within(here_, root.lexically_normal()) || root == home_;
    if (!is_virtual && (is_personal || !(is_folder(root / "lib") || is_folder(root / "versions")))) return false;
    for (const char* part : installation_parts)
      if (stays_in_folder(root / part)) add(root / part);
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

  void add_libraries(const fs::path& folder) {
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator{folder, ignored})
      if (path.filename().native().find(".so") != std::string::npos && is_binary(path) && add(path))
        own_.insert(real_path(path));
  }

  void add_mentioned(const fs::path& folder, std::string_view script) {
    const std::vector<std::string> words = pieces_of(script, " \t\r\n\"'`,;:.()[]{}<>=|&/\\");
    const std::set<std::string> mentioned{words.begin(), words.end()};
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator{folder, ignored}) {
      const std::string name = path.filename();
      if (!mentioned.contains(name.substr(0, name.find('.'))) || !(is_module(real_path(path)) || is_binary(path)))
        continue;
      if (is_file(path))
        add_program(path);
      else if (add(path))
        own_.insert(real_path(path));
    }
  }

  fs::path here_ = fs::current_path();
  fs::path home_ = environment_variable("HOME");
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

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto rest = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first;
  return rest == folder.end() || rest->empty();
}

}  // namespace seedjudge::sandbox
