#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/gpu/device.hpp"
#include "common/hashing/sha256.hpp"
#include "common/settings.hpp"

// A solver from outside, as a folder with a solver.ini. docs/solver-folders.md describes it for its authors.
namespace seedjudge {

/// What a solver.ini says.
struct SolverManifest {
  /// A shell command that reads the instance from a file and writes the solution to another.
  struct Run {
    std::string command;
  };
  /// A shared object with the entry point of seedjudge.h.
  struct Library {
    std::filesystem::path file;  ///< Relative, and within the folder.
  };
  /// A Python function that gets and returns arrays.
  struct Function {
    std::filesystem::path file;  ///< Relative, and within the folder.
    std::string name;
  };

  std::string challenge;
  Device device = Device::cpu;
  std::optional<std::string> build;  ///< A shell command.
  std::variant<Run, Library, Function> entry;
  std::vector<SettingSpec> settings;  ///< The keys that --set may give, with their defaults.
};

/// A solver folder that has been read, hashed and built.
struct SolverFolder {
  std::filesystem::path source;  ///< The user's folder, as they named it.
  SolverManifest manifest;
  Digest hash;                  ///< Of the source's content. It is the solver's identity.
  std::filesystem::path built;  ///< A copy that the build has run in. It is what a sandbox::Task names as its folder.
};

}  // namespace seedjudge
