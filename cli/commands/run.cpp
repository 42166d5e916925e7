#include "cli/options/run_support.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "runs/batch.hpp"
#include "runs/identity/version.hpp"
#include "runs/workbench/sweep.hpp"

namespace seedjudge::cli {
namespace {

constexpr const char* default_nonces = "0..29";

std::uint64_t keep_bytes_of(const Arguments& arguments) {
  const std::string choice = lower_case(arguments.value("keep").value_or(""));
  if (choice == "all") return UINT64_MAX;
  if (choice == "none") return 0;
  return size_of(arguments, "keep").value_or(runs::default_keep_bytes);
}

ExitStatus run_sweep(const Arguments& arguments, const Request& request, const runs::BatchOptions& batch) {
  std::vector<SweptKey> sweeps;
  for (const std::string& sweep : arguments.values("sweep")) sweeps.push_back(SweptKey::parse(sweep));
  runs::SweepPlan plan{without_key(arguments, request), sweeps, run_options_of(arguments), device_of(arguments)};
  runs::SweepPlan::Batches outcome;
  on_slice(arguments, plan.first_options(), plan.may_use_gpu(),
           [&](const runs::RunOptions& slice, const Resources& resources) {
             outcome = plan.run(batch, slice, resources);
             return outcome.ran;
           });
  print_report(arguments, std::nullopt, report_of(outcome));
  const bool all_done = std::ranges::all_of(outcome.summaries, [&](const runs::RunSummary& summary) {
    // Under mpirun or srun, other ranks may still be working on the sweep's last run, and a non-zero status would kill
    // them.
    return status_of(summary) == ExitStatus::done || (runs::rank_of() && !outcome.summaries.back().manifest);
  });
  return all_done ? ExitStatus::done : ExitStatus::rejected;
}

ExitStatus run_nonces(const Arguments& arguments) {
  Request request{instance_of(arguments), solver_of(arguments)};
  if (!runs::has_only_built_in_solvers()) request.solver.placement = Placement::own_process;
  const runs::BatchOptions batch{.nonces = runs::NonceList::parse(arguments.value("nonces").value_or(default_nonces)),
                                 .jobs = jobs_of(arguments),
                                 .keep_bytes = keep_bytes_of(arguments)};
  if (arguments.has("sweep")) return run_sweep(arguments, request, batch);
  runs::RunSummary summary;
  with_slice(arguments, request, [&](runs::RunPlan& plan, const runs::RunOptions& options, const Resources& resources) {
    summary = runs::run_batch(plan, batch, options, resources);
    return summary.effort->ran;
  });
  return print_summary(arguments, summary);
}

Command run_command() {
  std::vector<Option> options = joined(instance_options(), solver_options());
  std::erase_if(options, [](const Option& option) { return option.name == "nonce"; });
  options = joined(
      options,
      {{"nonces", "FIRST..LAST",
        formatted("both included, or a list such as 1,5,10..19; by default {}", default_nonces)},
       {.name = "sweep",
        .value_name = "KEY=VALUE,VALUE,...",
        .help = "a run for each of these values of a setting or track key, in subfolders of --out; may be repeated",
        .repeatable = true},
       {"out", "DIR", "the run's folder; the same command resumes it"},
       {"reuse", "DIR", "verify and copy the finished nonces of this run, which differs only in --nonces"},
       jobs_option(),
       {"keep", "SIZE",
        formatted("store solutions up to this size, or all, or none; by default {}M", runs::default_keep_bytes >> 20)},
       recount_option()});
  return {.name = "run",
          .summary = "Solve and verify a batch of nonces, and leave a receipt",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE --track TRACK) --out DIR [OPTION]...",
          .options = joined(options, folder_options()),
          .examples = {"--nonces 0..9 --out runs/best", "--nonces 0..99 --shard 0/4 --out runs/part0"},
          .run = run_nonces};
}

const CommandRegistration run_registration{50, run_command};

}  // namespace
}  // namespace seedjudge::cli
