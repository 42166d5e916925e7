#pragma once

#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/hashing/sha256.hpp"

// Listing, hashing and copying a folder that a stranger may have made. Nothing here follows a link.
namespace seedjudge::folder {

inline constexpr std::uint64_t max_bytes = std::uint64_t{10} << 30;
inline constexpr std::size_t max_entries = 250'000;
inline constexpr int max_depth = 64;

struct Entry {
  enum class Kind : std::uint8_t { folder, file, program, link };

  std::filesystem::path path;  ///< Within the folder.
  Kind kind = Kind::folder;
  std::uint64_t bytes = 0;
  std::string target;  ///< A link's. One that names a place in the folder by its absolute path is made relative.
  ino_t inode = 0;
  timespec written{};
  timespec changed{};  ///< Unlike `written`, no program can set it back.
  Digest digest;       ///< Of a file's bytes. `list` leaves it blank.

  [[nodiscard]] bool has_bytes() const { return kind == Kind::file || kind == Kind::program; }
};

/// It gets the entry's path within the folder. What it refuses is skipped with all that lies below it.
using Filter = std::function<bool(const std::filesystem::path&)>;

/// The folders, files and links below `root`, sorted by path. Pipes, sockets and devices are left out. Throws
/// InputError, which calls the folder `name`, if it is past a limit or cannot be read.
std::vector<Entry> list(const std::filesystem::path& root, std::string_view name, const Filter& keeps = {});

Digest digest_of_file(const std::filesystem::path& file);

/// Of the paths, the files' digests, which of them are programs, and the links' targets. Folders count only through
/// what they hold. It is stored in runs, and docs/formats.md defines it.
Digest hash_of(std::span<const Entry> entries);

/// Makes the entry below `to`, where its parent must be. A file keeps its time, on which make and Python's compiled
/// modules depend. Gives the digest of the bytes that were copied.
Digest copy(const Entry& entry, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace seedjudge::folder
