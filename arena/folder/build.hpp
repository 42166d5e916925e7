#pragma once

#include "arena/folder/solver_folder.hpp"
#include "arena/folder/source.hpp"

namespace seedjudge::folder {

/// What can change a build's result besides the source: the compilers, the processors that they may aim at, seedjudge.h
/// and the files that are shared with it.
Digest build_circumstances(const SolverManifest& manifest, const Isolation& isolation);

/// Runs the manifest's build on a copy of the source, and leaves the result in `target`, which is empty. Returns what
/// it printed, or throws InputError with the command's own words if it fails.
std::string build(const Source& source, const SolverManifest& manifest, const Isolation& isolation,
                  const std::filesystem::path& target, const BuildLimits& limits = {});

}  // namespace seedjudge::folder
