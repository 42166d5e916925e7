#include "arena/sandbox/toolchains.hpp"

#include <unistd.h>

#include <array>
#include <vector>

#include "arena/sandbox/needs/needs.hpp"
#include "common/system/search_path.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

constexpr std::array tool_names{"cc",    "c++",   "gcc",     "g++",  "clang", "clang++", "gfortran",
                                "nvcc",  "rustc", "cargo",   "go",   "make",  "cmake",   "ninja",
                                "javac", "java",  "python3", "node", "julia", "ruby",    "Rscript"};

/// The usual subfolders of a Unix installation, followed by those of CUDA, conda, Java, Go and pyenv.
constexpr std::array toolchain_parts{"bin",   "lib",        "lib64",    "libexec", "include", "share",
                                     "nvvm",  "targets",    "conf",     "pkg",     "go.env",  "x86_64-conda-linux-gnu",
                                     "shims", "pyvenv.cfg", "versions", "version", "plugins", "pyenv.d"};

/// Empty if there is no such file.
fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

bool has(const fs::path& folder, const fs::path& name) { return !resolved(folder / name).empty(); }

fs::path home() { return resolved(environment_variable("HOME")); }

fs::path rustup_home() {
  const fs::path chosen = environment_variable("RUSTUP_HOME");
  return chosen.is_absolute() ? chosen : environment_variable("HOME") / fs::path{".rustup"};
}

std::vector<fs::path> children_of(const fs::path& folder) {
  std::error_code none;
  return {fs::directory_iterator{folder, none}, fs::directory_iterator{}};
}

/// The first program of each name on the search path.
std::vector<fs::path> tools() {
  const std::vector<std::string> folders = pieces_of(search_path(), ":");
  std::vector<fs::path> found;
  for (const char* name : tool_names)
    for (const fs::path folder : folders)
      if (folder.is_absolute() && access((folder / name).c_str(), X_OK) == 0) {
        found.push_back((folder / name).lexically_normal());
        break;
      }
  return found;
}

/// Home and working folders are the user's own, even if they have a `bin` and a `lib`.
bool is_personal(const fs::path& folder) {
  return is_within(home(), folder) || folder == home() / ".local" || is_within(fs::current_path(), folder);
}

void add_installation(const fs::path& root, std::set<fs::path>& paths) {
  const fs::path real = resolved(root);
  if (real.empty() || is_within(real, "/usr") || is_personal(real) || !(has(root, "lib") || has(root, "versions")))
    return;
  for (const char* part : toolchain_parts)
    if (is_within(resolved(root / part), real)) paths.insert(root / part);
  if (has(root, "pkg/tool")) paths.insert(root / "src");  // Go's standard library.
}

std::set<fs::path> find_toolchain_paths() {
  std::set<fs::path> paths;
  for (const fs::path& tool : tools()) {
    paths.insert(tool);
    for (const fs::path& folder : {tool.parent_path(), resolved(tool).parent_path()})
      if (folder.filename() == "bin" || folder.filename() == "shims") add_installation(folder.parent_path(), paths);
    if (tool.filename() == "python3") paths.merge(base_of_virtual_environment(tool.parent_path().parent_path()));
    if (tool.filename() == "rustc" && has(tool.parent_path(), "rustup"))
      paths.insert({rustup_home() / "settings.toml", rustup_home() / "toolchains"});
  }
  // The packages of `pip install --user`.
  for (const fs::path& folder : children_of(home() / ".local/lib"))
    if (folder.filename().native().starts_with("python") && folder.is_absolute()) paths.insert(folder);
  // A cluster's environment modules add their libraries to this variable.
  for (const fs::path folder : pieces_of(environment_variable("LD_LIBRARY_PATH"), ":"))
    if (const fs::path real = resolved(folder);
        folder.is_absolute() && real.filename().native().starts_with("lib") && !is_personal(real.parent_path()))
      paths.insert(folder);
  return paths;
}

}  // namespace

const std::set<fs::path>& toolchain_paths() {
  static const std::set<fs::path> paths = find_toolchain_paths();
  return paths;
}

std::set<fs::path> toolchain_marks() {
  const std::vector<fs::path> programs = tools();
  std::set<fs::path> marks{programs.begin(), programs.end()};
  // rustup's own programs stay as they are when it changes the compiler behind them.
  marks.insert(rustup_home() / "settings.toml");
  for (const fs::path& toolchain : children_of(rustup_home() / "toolchains")) marks.insert(toolchain / "bin/rustc");
  return marks;
}

std::optional<fs::path> virtual_environment_in(const fs::path& folder) {
  std::error_code ignored;
  for (const char* name : {".venv", "venv"})
    if (is_directory(symlink_status(folder / name, ignored)) &&
        is_regular_file(symlink_status(folder / name / "pyvenv.cfg", ignored)))
      return name;
  return std::nullopt;
}

std::set<fs::path> base_of_virtual_environment(const fs::path& environment) {
  constexpr std::size_t enough_bytes = 4096;
  constexpr std::string_view label = "home = ";
  std::set<fs::path> paths;
  for (const std::string& line : pieces_of(start_of(environment / "pyvenv.cfg", enough_bytes), "\r\n")) {
    if (!line.starts_with(label)) continue;
    const fs::path root = fs::path{line.substr(label.size())}.lexically_normal().parent_path();
    if (root.is_relative() || is_within(root, "/proc") || is_within(root, "/dev")) break;
    for (const fs::path& library : children_of(root / "lib"))
      if (library.filename().native().starts_with("python3") && has(library, "os.py") &&
          is_within(resolved(library), resolved(root)))
        add_installation(root, paths);
    break;
  }
  return paths;
}

}  // namespace seedjudge::sandbox
