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

/// Works out why no sandbox starts, from bubblewrap's error message and the kernel's settings below `root`.
Obstacle obstacle_behind(std::string_view complaint, const std::filesystem::path& root = "/");

/// The kernel refuses to mount a new /proc for a process whose own /proc is partly masked.
Obstacle masked_proc();

}  // namespace seedjudge::sandbox
