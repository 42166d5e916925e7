#pragma once

#include <filesystem>
#include <optional>
#include <set>

// What a solver folder may see besides itself and the system: the compilers and interpreters on the user's PATH, even
// those that are installed in a home folder. It is the same for every folder, so nothing is guessed from a solver.
namespace seedjudge::sandbox {

/// The toolchains' programs, libraries and headers outside the system's folders. Their settings are left out, as they
/// may hold secrets.
const std::set<std::filesystem::path>& toolchain_paths();

/// Files whose sizes or times change when a tool is replaced or upgraded.
std::set<std::filesystem::path> toolchain_marks();

/// The name of the folder's virtual environment, if it has one.
std::optional<std::filesystem::path> virtual_environment_in(const std::filesystem::path& folder);

/// The parts of the Python installation that a virtual environment was made from. The environment is untrusted, so the
/// result is empty unless the folder that it names holds Python's standard library.
std::set<std::filesystem::path> base_of_virtual_environment(const std::filesystem::path& environment);

}  // namespace seedjudge::sandbox
