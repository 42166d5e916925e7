#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

// Python's virtual environments, and conda's. Were one hidden, a shell would go on along the search path, to another
// Python.
namespace seedjudge::sandbox {

/// The environment, if the path is one, its bin folder, a file in that such as `activate`, or conda's start-up script.
std::optional<std::filesystem::path> environment_at(std::filesystem::path path);

/// Where the environments may be that a command leaves to a manager, as in `uv run` or `conda activate NAME`.
std::set<std::string> managed_environments(std::span<const std::string> words);

}  // namespace seedjudge::sandbox
