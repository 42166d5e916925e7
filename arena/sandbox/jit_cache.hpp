#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// The CUDA driver compiles PTX when it loads it, and caches the result in a folder. A new sandbox starts without that
// cache.
namespace seedjudge::sandbox {

/// The contents of a cache's files, by their paths within it.
using JitCache = std::map<std::filesystem::path, std::string>;

/// Whether a program or library holds PTX without machine code for a GPU of this compute capability, such as 90.
bool needs_jit(std::string_view program, unsigned capability);

/// Reads only regular files, because a solver could write to the folder, and skips those past the limits on number and
/// size.
JitCache read_jit_cache(const std::filesystem::path& folder);
/// Throws MachineError.
void write_jit_cache(const JitCache& cache, const std::filesystem::path& folder);

}  // namespace seedjudge::sandbox
