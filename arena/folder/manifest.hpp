#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/gpu/device.hpp"
#include "common/settings.hpp"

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

  std::string challenge;  ///< In lower case.
  Device device = Device::cpu;
  std::optional<std::string> build;  ///< A shell command.
  std::variant<Run, Library, Function> entry;
  bool binary_files = false;          ///< The command gets the instance in the challenge's binary format.
  std::vector<SettingSpec> settings;  ///< The keys that --set may give, with their defaults.
  std::size_t challenge_line = 0;     ///< These two are for messages.
  std::size_t entry_line = 0;
};

namespace folder {

/// Throws a FormatError that names the file, the line and the cause.
SolverManifest read_manifest(const std::filesystem::path& file);

}  // namespace folder
}  // namespace seedjudge
