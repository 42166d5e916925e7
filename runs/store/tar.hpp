#pragma once

#include <vector>

#include "runs/store/bundle.hpp"

namespace seedjudge::runs {

struct TarMember {
  std::filesystem::path name;  ///< As the archive has it, so it is not to be trusted.
  Extent extent;
};

/// None if it is no archive at all. Throws FormatError for a damaged one, and InputError for a packed one.
std::vector<TarMember> files_in_tar(const std::filesystem::path& archive);

}  // namespace seedjudge::runs
