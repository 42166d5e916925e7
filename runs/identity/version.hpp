#pragma once

#include "challenges/verdict.hpp"
#include "runs/store/job.hpp"

namespace seedjudge::runs {

const char* program_version();

/// `build`: the start of the linker's hash of this program, which changes with a solver that is linked into it.
Fact build_fact();

/// The project's own program says so as it starts. Any other may have solvers from outside.
void declare_no_linked_solvers() noexcept;
bool has_only_built_in_solvers();

/// Whether a solver is one of the project's own baselines, which are never tuned and answer alike in every build.
bool is_frozen(std::string_view solver);

/// Whether one build may go on with the work of another: of a frozen solver, or in a long job that one of the project's
/// own solvers computes exactly, as each shard has one right answer and the whole is verified at the end.
bool outlives_a_build(const Job& job);

}  // namespace seedjudge::runs
