#pragma once

#include <filesystem>

#include "common/descriptor.hpp"

// Small steps on files and folders. They fail as `throw_file_error` does.
namespace seedjudge {

/// For reading too, with more of open()'s `flags`.
Descriptor open_to_write(const std::filesystem::path& file, int flags);

/// With its parents, unless it is there.
void make_folder(const std::filesystem::path& folder);

/// Waits until a file's bytes, or a folder's names, are on the disk.
void sync_to_disk(const std::filesystem::path& path);

/// Locks the file until it is closed, or returns false if another has it. A file system without locks keeps nobody out.
[[nodiscard]] bool try_to_lock(const Descriptor& file);

enum class Lock { exclusive, shared };
/// The same, but it waits for the others.
void wait_for_lock(const Descriptor& file, Lock kind);

}  // namespace seedjudge
