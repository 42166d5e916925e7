#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace seedjudge::runs {

/// Drops the damaged records, those whose stored solution is damaged, and the manifest if it no longer matches. Returns
/// what was wrong with each.
std::vector<std::string> repair_folder(const std::filesystem::path& folder);

}  // namespace seedjudge::runs
