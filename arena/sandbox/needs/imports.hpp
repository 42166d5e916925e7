#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

// What a script imports, loads or starts, judged by its syntax alone. Comments, prose and variable names are ignored.
namespace seedjudge::sandbox {

struct Imports {
  std::set<std::string> modules;  ///< Python modules, with slashes in place of dots.
  /// Paths that it may load or start. Their first parts may be expressions, as in "$here/engine".
  std::set<std::string> files;
  std::set<std::string> environments;  ///< The environments that it enters through a manager, such as conda.
  bool extends_module_path = false;    ///< Python may then look for its modules in the folders among the `files`.
};

/// The file's name or first line gives the language. If neither does, the script is read as a shell script.
Imports imports_of(const std::filesystem::path& name, std::string_view script);
bool is_shell_script(const std::filesystem::path& name, std::string_view script);

}  // namespace seedjudge::sandbox
