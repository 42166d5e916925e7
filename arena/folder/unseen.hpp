#pragma once

#include <filesystem>
#include <string>

namespace seedjudge::folder {

/// Says why a solver cannot open those files of its `source` folder that the `complaint` names: they are left out of
/// its `copy`, or are links that lead out of it. Each cause starts with "; ", so that it can follow the complaint.
std::string why_unseen(std::string_view complaint, const std::filesystem::path& source,
                       const std::filesystem::path& copy);

}  // namespace seedjudge::folder
