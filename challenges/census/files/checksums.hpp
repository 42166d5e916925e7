#pragma once

#include <filesystem>

// Lists of SHA-256 hashes, as `sha256sum` writes them with or without --tag. The checks throw FormatError.
namespace seedjudge::census {

/// Writes the file's hash to FILE.sha256.
void write_checksum(const std::filesystem::path& file);

/// Throws unless the list contains the file's hash. The name may differ, because files get renamed, but a different
/// hash under the file's own name is an error.
void require_listed(const std::filesystem::path& file, const std::filesystem::path& list);

/// Checks a file against FILE.sha256 if there is one, and against its folder's SHA256SUMS if that names it.
void check_against_nearby_lists(const std::filesystem::path& file);

}  // namespace seedjudge::census
