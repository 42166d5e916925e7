#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// The driver compiles PTX when it loads it, and keeps the result in a folder. A new sandbox starts without one.
namespace seedjudge::sandbox {

/// The contents of a cache's files, by their paths within it.
using JitCache = std::map<std::filesystem::path, std::string>;

/// Whether a program or library holds PTX without machine code for a GPU of this compute capability, such as 90.
bool needs_jit(std::string_view program, unsigned capability);

/// Takes plain files only, as the folder was a solver's, and leaves out what is past the limits on number and size.
JitCache read_jit_cache(const std::filesystem::path& folder);
/// Throws MachineError.
void write_jit_cache(const JitCache& cache, const std::filesystem::path& folder);

}  // namespace seedjudge::sandbox
