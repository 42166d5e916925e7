#pragma once

#include <filesystem>
#include <vector>

namespace seedjudge::sandbox {

/// The folders in which a 64-bit ELF file has the loader look for libraries. A damaged file has none.
std::vector<std::filesystem::path> run_path_of(const std::filesystem::path& binary);

}  // namespace seedjudge::sandbox
