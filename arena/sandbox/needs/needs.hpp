#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace seedjudge::sandbox {

/// What a shell command needs besides the system's own folders, as absolute paths:
///  - the programs that it names, and the other files that it names within the working folder;
///  - the code that a script imports, loads or starts, and the shared libraries beside a program;
///  - the installations of its interpreters, such as pyenv, conda or a virtual environment;
///  - the folders of LD_LIBRARY_PATH and PYTHONPATH, be they the judge's or the command's own.
/// The working folder and the home folder are never among them, nor is any part of a stored run.
std::set<std::filesystem::path> needs_of(std::string_view command);

/// Those of the needed files that make up the solver itself: its programs, scripts, modules and libraries, and with
/// `with_data` the data files that the command names. An interpreter on the search path is not among them.
std::vector<std::filesystem::path> own_files_of(std::string_view command, bool with_data);

/// Whether it is a compiled program or library, or has the name of a module.
bool is_code(const std::filesystem::path& file);

/// The first `bytes` bytes of a file. The result is empty unless it is a regular file.
std::string start_of(const std::filesystem::path& file, std::size_t bytes);

/// Whether `path` is `folder` or lies in it, going by the names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace seedjudge::sandbox
