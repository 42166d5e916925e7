#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "arena/folder/manifest.hpp"
#include "common/hashing/sha256.hpp"

// A solver folder's source on its way from an entrant to a worker. It holds plain files only, all within the folder.
namespace seedjudge::contest {

inline constexpr std::size_t max_source_files = 1000;
inline constexpr std::size_t max_source_path_bytes = 200;
/// The highest value of a board's `max_source`.
inline constexpr std::int64_t max_source_bytes = 256 << 20;

/// The largest archive of a source of `source_bytes`, with its headers.
constexpr std::int64_t largest_archive(std::int64_t source_bytes) { return source_bytes + (4 << 20); }

struct SourceFile {
  std::string bytes;
  bool is_program = false;
};
/// By path.
using SourceFiles = std::map<std::string, SourceFile>;

/// Reads a zip or tar archive, compressed or not, of a solver folder or of the files in it. Throws InputError for a
/// link, a path that leaves the folder, a missing solver.ini, or anything past a limit.
SourceFiles unpack_source(std::string_view archive, std::int64_t most_bytes = max_source_bytes);
/// A tar archive of one folder, named `solver`. The same files give the same bytes.
std::string pack_source(const SourceFiles& files);

/// Takes what a solver would see of its folder, which is never any of `hidden`. It throws as `unpack_source` does.
SourceFiles read_source(const std::filesystem::path& root, std::int64_t most_bytes,
                        std::span<const std::filesystem::path> hidden = {});
/// Throws InputError unless the folder is new or empty.
void write_source(const SourceFiles& files, const std::filesystem::path& root);

/// The hash of a solver folder that holds these files.
Digest hash_of(const SourceFiles& files);
/// Reads solver.ini, which must be for this challenge. Throws InputError.
SolverManifest manifest_of(const SourceFiles& files, std::string_view challenge);

}  // namespace seedjudge::contest
