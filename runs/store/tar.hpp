#pragma once

#include <vector>

#include "runs/store/bundle.hpp"

namespace seedjudge::runs {

struct TarMember {
  std::filesystem::path name;  ///< As the archive has it, so it is not to be trusted.
  Extent extent;
};

/// Returns none if the file is not an archive. Throws FormatError for a damaged archive, and InputError for a
/// compressed one.
std::vector<TarMember> files_in_tar(const std::filesystem::path& archive);

}  // namespace seedjudge::runs
