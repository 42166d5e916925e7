#pragma once

#include <filesystem>
#include <optional>

#include "arena/challenge/track_key.hpp"
#include "arena/sandbox/limits.hpp"
#include "challenges/scoring.hpp"

namespace seedjudge::challenge_folder {

/// A generator or a verifier.
struct Program {
  std::string command;       ///< A shell command, or FILE.py:NAME.
  bool is_function = false;  ///< It is the latter.
};

/// What a challenge.ini says.
struct Manifest {
  std::string name;  ///< In lower case.
  std::string summary = "A challenge folder";
  Scoring scoring;
  std::optional<std::string> build;  ///< A shell command.
  Program generator;
  Program verifier;
  bool is_binary = false;                       ///< Instances and solutions are bytes, and not text.
  Seconds time_limit{60};                       ///< For one run of either program.
  std::optional<std::filesystem::path> solver;  ///< Relative, and within the folder.
  std::vector<TrackKey> keys;
  std::vector<std::string> standard_tracks;  ///< In canonical form. There is one at least.

  [[nodiscard]] std::vector<SettingSpec> specs() const;
  /// The track with its defaults, and each value in its one spelling. Throws InputError.
  [[nodiscard]] Settings canonical(const Settings& track) const;
  /// "key=value,key=value" for a canonical track, in the order in which the keys are declared.
  [[nodiscard]] std::string text_of(const Settings& track) const;
};

/// Throws a FormatError that names the file, the line and the cause.
Manifest read_manifest(const std::filesystem::path& file);

/// Throws InputError unless a new challenge may have this name.
void require_free_name(const std::string& name);

}  // namespace seedjudge::challenge_folder
