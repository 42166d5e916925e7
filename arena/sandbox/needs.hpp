#pragma once

#include <filesystem>
#include <set>
#include <string_view>
#include <vector>

namespace seedjudge::sandbox {

/// What a shell command needs besides the system's own folders, as absolute paths:
///  - the programs that it names, and the other files that it names within the working folder;
///  - the code beside a script that the script mentions, and the shared libraries beside a program;
///  - the installations of its interpreters, such as pyenv, conda or a virtual environment;
///  - the folders of LD_LIBRARY_PATH and PYTHONPATH.
/// The working folder and the home folder are never among them, nor is any part of a stored run.
std::set<std::filesystem::path> needs_of(std::string_view command);

/// The files among those that make up the solver itself: its programs, scripts, modules and libraries, and on request
/// the data that the command names. An interpreter that is found on the search path is no part of it.
std::vector<std::filesystem::path> own_files_of(std::string_view command, bool with_data);

/// Whether `path` is `folder` or lies in it, going by the names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace seedjudge::sandbox
