#include "runs/workbench/rerun.hpp"

#include "arena/reports.hpp"
#include "runs/audit/replay.hpp"
#include "runs/workbench/show.hpp"

namespace seedjudge::runs {

Rerun rerun(const StoredRun& run, const RerunRequest& request, const Resources& resources) {
  require_nonce(run, request.nonce);
  ReplayRequest replayed = replay_request(run, request.solver, resources.device);
  replayed.solver.isolation.sandboxed = false;
  replayed.solver.isolation.under = request.under;
  const Context context{resources.threads, Device::cpu, resources.progress};
  const Instances instances{run, context};
  const Replay replay{run, instances, replayed};

  if (const auto other = replay.other_solver()) resources.progress.warn(*other);
  Rerun again{execute(replay.plan(), {.nonce = request.nonce}, resources)};
  Result& result = again.result;
  if (const auto position = run.position_of(request.nonce))
    again.repeats = run.record(*position).judgement.solution_hash == result.judgement->solution_hash;
  if (request.output && result.solver->solution) {
    write_answer(instances.challenge(), *result.solver->solution, !result.rejected(), *request.output, context);
    result.written = request.output;
  }
  return again;
}

report::Document report_of(const Rerun& rerun) {
  report::Document document = seedjudge::report_of(rerun.result);
  document.add({{"same_as_recorded", rerun.repeats, "as recorded"}});
  return document;
}

}  // namespace seedjudge::runs
