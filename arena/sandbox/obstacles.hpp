#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace seedjudge::sandbox {

/// What keeps the sandbox from working as it should on a machine.
struct Obstacle {
  std::string cause;
  std::string remedy;  ///< A sentence without its capital and full stop.
};

/// Tells from bubblewrap's complaint, and from the kernel's settings below `root`, why no sandbox starts.
Obstacle obstacle_behind(std::string_view complaint, const std::filesystem::path& root = "/");

/// The kernel mounts no new /proc for a process that sees only a part of the present one.
Obstacle masked_proc();

}  // namespace seedjudge::sandbox
