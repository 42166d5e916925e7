#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

// What a script asks for, going by its syntax alone. Comments, prose and the names of variables ask for nothing.
namespace seedjudge::sandbox {

struct Imports {
  std::set<std::string> modules;  ///< Python's, with slashes for the dots.
  /// Paths that it may load or start. Their first parts may be expressions, as in "$here/engine".
  std::set<std::string> files;
  std::set<std::string> environments;  ///< That it has a manager enter.
  bool extends_module_path = false;    ///< Python may then look for its modules in the folders among the `files`.
};

/// The language follows from the file's name or first line, and is the shell's if neither tells.
Imports imports_of(const std::filesystem::path& name, std::string_view script);
bool is_shell_script(const std::filesystem::path& name, std::string_view script);

}  // namespace seedjudge::sandbox
