#pragma once

#include "challenges/verdict.hpp"
#include "runs/store/job.hpp"

namespace seedjudge::runs {

const char* program_version();

/// The fact `build`: a short hash of this program's build ID, which changes whenever a linked solver does.
Fact build_fact();

/// The project's own program calls this at start-up. Any other program may have its user's solvers linked in.
void declare_no_linked_solvers() noexcept;
bool has_only_built_in_solvers();

/// Whether a solver is one of the project's baselines, which are never tuned and give the same answers in every build.
bool is_frozen(std::string_view solver);

/// Whether one build may resume another's run. It may if the solver is frozen, or in a long job that a built-in solver
/// computes exactly, because each shard then has one right answer and the merged result is verified.
bool outlives_a_build(const Job& job);

}  // namespace seedjudge::runs
