#pragma once

#include <filesystem>

// A contest's folder holds seeds, solutions and the key, so what is made there is closed to other users.
namespace seedjudge::contest {

/// These leave an existing file or folder as it is. Overwriting the file later preserves its permissions.
void make_private_file(const std::filesystem::path& file);
void make_private_folder(const std::filesystem::path& folder);

/// Copies the bytes as they are, making the folder if need be.
void copy_to_disk(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace seedjudge::contest
