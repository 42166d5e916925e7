#pragma once

#include <filesystem>
#include <optional>
#include <string>

// Where programs are looked for, by us and by solvers.
namespace seedjudge {

/// The variable PATH, after any folder that `search_first` has named.
std::string search_path();

/// For a process whose PATH is not ours to change, such as Python. Call it before any other thread needs the path.
void search_first(const std::filesystem::path& folder);

/// The first program of that name on the search path.
std::optional<std::filesystem::path> find_on_path(const std::string& name);

}  // namespace seedjudge
