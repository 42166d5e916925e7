#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The process in which a linked solver runs. It is this same program, started again.
namespace seedjudge::resident {

/// A program that is to run such solvers calls this first in `main`. If the program was started as a solver's process,
/// it serves the judge and never returns. `seedjudge::cli` calls it for the programs that it makes.
void serve_if_asked(int argc, char** argv);

/// Whether this program has called `serve_if_asked`.
bool can_host();

/// The first argument of a solver's process. The memory, "cpu" or "gpu", follows, and then one of
///   linked CHALLENGE SOLVER MEMORY_LIMIT, with 0 for none
///   empty
inline constexpr std::string_view host_option = "--host-solver";

/// The program's file, followed by the shared libraries that it has loaded.
std::vector<std::filesystem::path> program_files();

}  // namespace seedjudge::resident
