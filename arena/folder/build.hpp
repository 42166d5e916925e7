#pragma once

#include "arena/folder/manifest.hpp"
#include "arena/folder/source.hpp"
#include "arena/sandbox/limits.hpp"

namespace seedjudge::folder {

inline constexpr Seconds max_build_time{600};

/// What can change a build's result besides the source: the compilers, the processors that they may aim at, seedjudge.h
/// and the files that are shared with it.
Digest build_circumstances(const SolverManifest& manifest, const Isolation& isolation);

/// Runs the manifest's build on a copy of the source, and leaves the result in `target`, which is empty. Throws
/// InputError with the command's own words if it fails.
void build(const Source& source, const SolverManifest& manifest, const Isolation& isolation,
           const std::filesystem::path& target, Seconds time_limit = max_build_time);

}  // namespace seedjudge::folder
