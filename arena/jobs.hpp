#pragma once

#include "arena/instance_source.hpp"
#include "arena/report.hpp"
#include "arena/selection.hpp"

// Each job checks what it can before it works, starts the GPU only if it pays, and keeps that out of its timings.
namespace seedjudge {

/// What a job may use.
struct Resources {
  ThreadPool& threads;
  std::optional<Device> device;  ///< If absent, the GPU where there is one and it pays.
  Progress& progress = Progress::silent();
  Recount recount;
};

struct GenerateJob {
  InstanceRequest instance;
  std::optional<std::filesystem::path> output;
};

struct SolveJob {
  InstanceRequest instance;
  SolverRequest solver;
  std::optional<Seed> solver_seed;    ///< If absent, it follows from the instance's.
  std::optional<Seconds> time_limit;  ///< In place of the one in `solver.limits`.
  std::optional<Seed> verifier_seed;
  std::optional<std::filesystem::path> output;  ///< Written only if the solution is valid.
};

/// The job's solver, under the job's time limit and with no view of its output.
SolverRequest solver_of(const SolveJob& job);

struct VerifyJob {
  InstanceRequest instance;
  std::filesystem::path solution;
  std::optional<Seed> verifier_seed;
};

Report run_job(GenerateJob job, const Resources& resources);
Report run_job(const SolveJob& job, Resources resources);
Report run_job(const VerifyJob& job, const Resources& resources);

}  // namespace seedjudge
