#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/system/clock.hpp"

namespace seedjudge {

/// By default, a report keeps this many bytes from the end of a solver's standard output and of its standard error.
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
  /// Shown read-only, besides the system's folders and the files that the command names.
  std::vector<std::filesystem::path> shared;
  std::vector<std::filesystem::path> hidden;  ///< The judge's own files and folders, even within what is shared.
  /// The index of its GPU among those that the judge sees. By default it gets all of them.
  std::optional<unsigned> gpu;
  /// Where the user keeps the solver folder. A virtual environment names its own files by this path.
  std::filesystem::path folder_origin;
  /// A prefix for the command, such as a debugger. The command then runs without a sandbox or limits, on the judge's
  /// terminal.
  std::optional<std::string> under;
};

}  // namespace seedjudge
