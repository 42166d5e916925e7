#pragma once

#include <filesystem>
#include <string>

#include "common/text.hpp"

// What a file's name says of its format, in any letter case.
namespace seedjudge {

enum class Compression { none, gzip, bzip2, xz, zstd };

Compression compression_named(const std::filesystem::path& file);

/// Whether the name has the extension of an archive, or of a compression other than those above.
bool names_unsupported_compression(const std::filesystem::path& file);

/// The part of a path that says which format the file has: its name in lower case, without a compression's ending.
std::string uncompressed_name(const std::filesystem::path& file);

/// The extension of `uncompressed_name`, such as ".csv" for Table.CSV.gz.
std::string uncompressed_extension(const std::filesystem::path& file);

}  // namespace seedjudge
