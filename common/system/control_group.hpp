#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>

namespace seedjudge {

/// In bytes: the tightest figures among a control group and all those above it.
struct GroupMemory {
  std::uint64_t limit = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t left = limit;  ///< Cached files do not count as used, since the kernel can drop them.
};

/// The figures for this process's control group (version 1 or 2), as Slurm, systemd or a container sets them.
GroupMemory control_group_memory(const std::filesystem::path& root = "/");

std::uint64_t machine_memory();
/// The machine's memory, or the control group's limit if that is less.
std::uint64_t usable_memory();

}  // namespace seedjudge
