#pragma once

#include <memory>

#include "arena/folder/manifest.hpp"
#include "arena/sandbox/limits.hpp"
#include "common/hashing/sha256.hpp"

// A solver from outside, as a folder with a solver.ini. docs/solver-folders.md describes it for its authors.
namespace seedjudge {

struct BuildLimits {
  Seconds time{600};
  std::optional<std::uint64_t> memory;  ///< Bytes, as for a solver.
  std::uint64_t result = UINT64_MAX;    ///< Bytes of all the files that it leaves in the folder.
};

/// A solver folder that has been read, hashed and built.
struct SolverFolder {
  std::filesystem::path source;  ///< The user's folder, as they named it.
  SolverManifest manifest;
  Digest hash;                  ///< Of the source's content. It is the solver's identity.
  std::filesystem::path built;  ///< A copy that the build has run in. It is what a sandbox::Task names as its folder.
  std::shared_ptr<const void> lease;  ///< The cache keeps `built` for as long as this lives.

  /// What its build printed, if it has one.
  [[nodiscard]] std::string build_log() const;
  /// What stored runs call the solver. It does not depend on where the folder lies.
  [[nodiscard]] std::string identity() const { return std::string{identity_prefix} + hash.hex(); }
  static constexpr std::string_view identity_prefix = "folder:";
};

/// Whether a solver's name is the path of a folder.
inline bool names_folder(std::string_view name) { return name.find('/') != std::string_view::npos; }

/// Reads the folder's solver.ini, which must be for this challenge. Throws InputError.
SolverManifest manifest_in(const std::filesystem::path& folder, std::string_view challenge);

/// Takes a copy of the folder and builds it, unless the cache has one. Edits after this make no difference. Throws
/// InputError if the folder is past a limit, or its build fails or does not leave the file that the manifest names.
SolverFolder build_solver_folder(const std::filesystem::path& folder, SolverManifest manifest,
                                 const Isolation& isolation, const BuildLimits& limits = {});

}  // namespace seedjudge
