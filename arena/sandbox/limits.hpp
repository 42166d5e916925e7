#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/system/clock.hpp"

namespace seedjudge {

/// A report has so much of the end of each stream that a solver prints to.
inline constexpr std::size_t usual_tail_bytes = 2000;

/// What a solver may use. The last three bind external solvers only.
struct Limits {
  std::optional<Seconds> time;
  std::optional<std::uint64_t> memory;            ///< Bytes. Without it, a sandbox gets 3/4 of the machine's.
  unsigned processes = 1024;                      ///< At one time, counting each thread.
  std::uint64_t output = std::uint64_t{4} << 30;  ///< Bytes of any one file, and of all that is printed.
  std::size_t log = usual_tail_bytes;             ///< Bytes that are kept of the end of each stream.
};

/// What an external solver may see.
struct Isolation {
  bool sandboxed = true;
  std::vector<std::filesystem::path> shared;  ///< Read-only, besides the system's and those the command names.
  std::vector<std::filesystem::path> hidden;  ///< The judge's own files and folders, even within what is shared.
  std::optional<unsigned> gpu;                ///< Its one GPU, among those that the judge sees; by default all.
  /// Where the user keeps the solver folder. A virtual environment names its own files by this path.
  std::filesystem::path folder_origin;
  /// For debugging without a sandbox: the command gets the judge's terminal and no limits, and this goes before it.
  std::optional<std::string> under;
};

}  // namespace seedjudge
