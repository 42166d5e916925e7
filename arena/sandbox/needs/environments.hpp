#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>

// Finds Python's virtual environments and conda's. If the sandbox hid one, the shell would silently run the next Python
// on the search path.
namespace seedjudge::sandbox {

/// The root of the environment, if `path` is that root, its bin folder, a file there such as `activate`, or conda's
/// start-up script.
std::optional<std::filesystem::path> environment_at(std::filesystem::path path);

/// The likely paths of the environments that a command enters through a manager, as in `uv run` or `conda activate
/// NAME`.
std::set<std::string> managed_environments(std::span<const std::string> words);

}  // namespace seedjudge::sandbox
