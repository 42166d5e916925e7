#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "challenges/registry.hpp"

// Starts a project by copying files of examples/ to a folder, which must be new or empty. Throws InputError.
namespace seedjudge {

struct Scaffold {
  std::vector<std::string> files;
  std::vector<std::string> commands;  ///< The commands that build and try the project, from within its folder.
};

inline const std::vector<std::string> scaffold_kinds{"program", "library", "function", "linked"};
inline const std::vector<std::string> scaffold_languages{"cpp", "c", "cuda", "rust", "python"};

/// A challenge folder's own solver is copied, unless a kind or a language is given. Otherwise such a challenge gets an
/// outline, and always as a solver folder.
///
/// A solver of every kind but `linked` is a solver folder. Without a kind, C++ and CUDA give a linked solver, Python a
/// script for --exec, and the other languages a library. Without a language, it takes the first that the kind has.
Scaffold scaffold_solver(const AnyChallenge& challenge, const std::optional<std::string>& kind,
                         const std::optional<std::string>& language, const std::filesystem::path& folder);
/// The challenge is named after the folder. In C++ it is linked into a program, and otherwise it is a challenge folder.
Scaffold scaffold_challenge(const std::string& language, const std::filesystem::path& folder);

}  // namespace seedjudge
