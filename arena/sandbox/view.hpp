#pragma once

#include <string>
#include <vector>

#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::sandbox {

/// Throws InputError for a path that is missing, or would show the judge's own processes.
void require_shareable(const std::filesystem::path& path);

/// Bubblewrap's options for the files that a command sees, read-only and at their usual paths. The root is an empty
/// file system in memory and the only writable one, so its usage is the size of all that the command stores.
std::vector<std::string> view_options(const Task& task);

}  // namespace seedjudge::sandbox
