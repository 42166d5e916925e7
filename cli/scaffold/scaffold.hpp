#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Starts a project by copying files of examples/ to a folder, which must be new or empty. Throws InputError.
namespace seedjudge {

struct Scaffold {
  std::vector<std::string> files;
  /// Shell commands that build and try the project from within its folder: the lines that its files mark with "$ ".
  std::vector<std::string> commands;
};

/// `language` is a folder of examples/, where a file named after the challenge is its solver.
Scaffold scaffold_solver(std::string_view challenge, std::string_view language, const std::filesystem::path& folder);
Scaffold scaffold_challenge(const std::filesystem::path& folder);

}  // namespace seedjudge
