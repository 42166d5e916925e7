#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The process in which a linked solver runs. It is this same program, started again.
namespace seedjudge::resident {

/// A program that is to run such solvers calls this first in `main`. If the program was started as a solver's process,
/// it serves the judge and never returns. `seedjudge::cli` calls it for the programs that it makes.
void serve_if_asked(int argc, char** argv);

/// For a process that cannot be started again, such as Python. The first of the `files` is a program that serves in
/// its place, and the others are the files or folders of that program's libraries. Call it before any solver runs.
void serve_through(std::vector<std::filesystem::path> files);

/// Whether this program has called one of those two.
bool can_host();

/// The first argument of a solver's process. The memory, "cpu" or "gpu", follows, and then one of
///   linked CHALLENGE SOLVER MEMORY_LIMIT, with 0 for none
///   empty
inline constexpr std::string_view host_option = "--host-solver";

/// A name for the program that stays good if it is built again during a run. A sandbox cannot see it.
std::filesystem::path running_program();
/// The program's file, followed by the shared libraries that it has loaded.
std::vector<std::filesystem::path> program_files();

}  // namespace seedjudge::resident
