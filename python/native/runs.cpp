// Run folders: filling, reading, comparing and auditing them.
#include <nanobind/stl/pair.h>

#include "arena/device_choice.hpp"
#include "arena/output_guard.hpp"
#include "common/text/format.hpp"
#include "python/native/arrays.hpp"
#include "python/native/bindings.hpp"
#include "python/native/call.hpp"
#include "runs/audit/audit_report.hpp"
#include "runs/audit/instances.hpp"
#include "runs/batch.hpp"
#include "runs/cluster/slices.hpp"
#include "runs/compare/comparison_report.hpp"
#include "runs/compare/runs.hpp"
#include "runs/workbench/show.hpp"

namespace seedjudge::python {
namespace {

Context context_on(Device device, const Resources& resources) {
  return {resources.threads, device, resources.progress, resources.recount};
}

runs::BatchOptions batch_of(const Options& options) {
  constexpr unsigned most_jobs = 1024;
  const nb::handle keep = options["keep"];
  const bool keeps_all = keep && keep.equal(nb::str("all"));
  const bool keeps_none = keep && keep.equal(nb::str("none"));
  return {.nonces = runs::NonceList::parse(options.text("nonces").value()),
          .jobs = options.count("jobs", 1, most_jobs),
          .keep_bytes = keeps_all    ? UINT64_MAX
                        : keeps_none ? 0
                                     : options.size("keep").value_or(runs::default_keep_bytes)};
}

void fill(const Path& folder, const nb::dict& given) {
  const Options options{given};
  Request request{options.instance(challenge_of(options)), options.solver()};
  const runs::BatchOptions batch = batch_of(options);
  runs::RunOptions run{.folder = folder, .repair = options.flag("repair"), .reused = options.path("reuse")};
  if (const auto shard = options.text("shard")) run.slices.push_back(runs::parse_shard(*shard));
  if (const auto key = options.path("sign")) {
    run.key.emplace(*key);
    request.private_paths.push_back(*key);
  }
  perform(options, worker_for_solver(options, Worker::other), [&](const Resources& resources) {
    guard_output(folder, {.inputs = request.instance.inputs, .checks_archive_itself = true});
    runs::RunPlan plan{std::move(request), run, resources.device};
    runs::run_batch(plan, batch, run, resources);
  });
}

Report show_run(const Path& path, const nb::dict& given) {
  const Options options{given};
  const runs::ShowOptions shown{options.count("nonce", 0, UINT64_MAX), options.flag("log")};
  return computed(options, Worker::cpu_only, [&](const Resources& resources) {
    const runs::StoredRun run{path};
    return Report{runs::show(run, shown, context_on(Device::cpu, resources))};
  });
}

std::pair<Instance, nb::dict> stored_solution(const Path& path, const nb::dict& given) {
  const Options options{given};
  if (options["challenge"]) challenge_of(options);
  const std::uint64_t nonce = options.count("nonce", 0, UINT64_MAX).value();
  const auto [instance, solution] = computed(options, Worker::cpu_only, [&](const Resources& resources) {
    const runs::StoredRun run{path};
    runs::require_nonce(run, nonce);
    const auto position = run.position_of(nonce);
    if (!position || !run.has_file(*position))
      throw InputError{ErrorCode::no_solution_found, formatted("{} has no solution of nonce {}", path.native(), nonce)};
    const Context context = context_on(Device::cpu, resources);
    const runs::Instances instances{run, context};
    const AnyInstance made = instances.of(nonce, context).instance;
    return std::pair{Instance{{.challenge = instances.challenge(), .in_memory = made}},
                     runs::load_solution(run, *position, instances.challenge(), made, context)};
  });
  const Arrays answer = ViewsOf(instance.request.challenge)->to_answer(instance.request.in_memory.value(), solution);
  return {instance, lent(answer, Access::read, solution)};
}

Report compare_folders(const std::vector<Path>& paths, const nb::dict& given) {
  const Options options{given};
  const double confidence = options.number("confidence", 0.5, 0.999999).value_or(default_confidence);
  return computed(options, Worker::other, [&](const Resources& resources) {
    const Comparison comparison = compare_runs(paths, confidence, resources);
    report::Document document = report_of(comparison);
    document.add("results", document.csv);
    return Report{document};
  });
}

runs::AuditOptions audit_options_of(const Options& options) {
  runs::AuditOptions audit{.sample = options.count("sample", 1, runs::max_units), .partial = options.flag("partial")};
  if (const auto file = options.path("key")) audit.public_key = runs::read_public_key(*file);
  if (const auto hex = options.text("root")) {
    audit.root = runs::parse_digest(lower_case(*hex));
    if (!audit.root)
      throw InputError{ErrorCode::bad_value, formatted("root is {}; it must be 64 hex digits", quote(*hex))};
  }
  return audit;
}

Report audit_folder(const Path& path, const nb::dict& given) {
  const Options options{given};
  runs::AuditOptions audit = audit_options_of(options);
  if (options["challenge"]) challenge_of(options);
  const auto solver = options.flag("replay") ? std::optional{options.solver()} : std::nullopt;
  return computed(options, worker_for_solver(options, Worker::other), [&](const Resources& resources) {
    std::optional<runs::StoredRun> run;
    try {
      run.emplace(path);
    } catch (const FormatError& error) {
      return Report{report::plain(formatted("FAILED  {}\n", error.what()),
                                  {{"valid", false}, {"proved", true}, {"reason", error.what()}})};
    }
    if (solver) audit.replay = runs::replay_request(*run, *solver, resources.device);
    return Report{
        report_of(run->job(), runs::audit(*run, audit, context_on(choose_device(resources.device), resources)))};
  });
}

}  // namespace

void bind_runs(nb::module_& module) {
  module.def("run", fill);
  module.def("show", show_run);
  module.def("stored_solution", stored_solution);
  module.def("compare", compare_folders);
  module.def("audit", audit_folder);
}

}  // namespace seedjudge::python
