#pragma once

#include <filesystem>
#include <vector>

namespace seedjudge::sandbox {

/// The run path of a 64-bit ELF file: the folders in which the loader looks for its libraries. It is empty for a
/// damaged file.
std::vector<std::filesystem::path> run_path_of(const std::filesystem::path& binary);

}  // namespace seedjudge::sandbox
