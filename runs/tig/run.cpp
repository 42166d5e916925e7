#include "runs/tig/run.hpp"

#include <algorithm>
#include <atomic>

#include "arena/reports.hpp"
#include "arena/workers.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "runs/identity/solver_files.hpp"
#include "runs/tig/folder.hpp"
#include "runs/tig/solution_string.hpp"
#include "runs/tig/verify.hpp"
#include "verifier/hypergraph/verify.hpp"

namespace seedjudge::tig {
namespace {

constexpr std::string_view challenge_name = hypergraph::Partitioning::name;

void check_sizes(const RunRequest& job) {
  if (job.nonces.size() > max_nonces)
    throw InputError{ErrorCode::out_of_range, formatted("a TIG run takes from 1 to {} nonces", max_nonces)};
  if (job.bundle_size && (*job.bundle_size == 0 || job.nonces.size() % *job.bundle_size != 0))
    throw InputError{ErrorCode::conflicting_options,
                     formatted("{} nonces do not make whole bundles of {}", job.nonces.size(), *job.bundle_size)};
}

std::string describe_solver(const Plan& plan, const runs::SolverFingerprint& files) {
  const Settings& fingerprints = files.fingerprints();
  if (const auto& command = plan.request().solver.command)
    return *command + (fingerprints.has("program") ? " program=" + fingerprints.text("program") : "");
  const std::optional<SolverFolder>& folder = plan.request().solver.folder;
  std::string text = folder ? folder->identity() : plan.runner().info().name;
  for (const auto& [key, value] : plan.runner().settings().values())
    if (!value.empty()) text += formatted(" {}={}", key, value);
  return text;
}

NonceResult result_of(const Verdict& verdict) {
  return {.quality = verdict.quality, .reason = verdict.rejection ? verdict.rejection->message : ""};
}

class NonceRunner {
 public:
  NonceRunner(const RunRequest& job, const Plan& plan, const runs::SolverFingerprint& solver_files, Progress& progress)
      : job_{job}, folder_{job.out}, plan_{plan}, solver_files_{solver_files}, progress_{progress} {}

  /// The nonce's result and its Merkle leaf.
  std::pair<NonceResult, Digest> finish(std::uint64_t nonce, const Workers::Worker& worker) {
    const std::optional<Output> saved = saved_output(nonce);
    if (!saved) return solve(nonce, worker);
    NonceResult result = result_of(verify(job_.benchmark, nonce, saved->solution, worker.resources).verdict);
    result.resumed = true;
    return {std::move(result), saved->leaf()};
  }

 private:
  [[nodiscard]] std::optional<Output> saved_output(std::uint64_t nonce) const {
    try {
      return folder_.output(nonce);
    } catch (const FormatError& error) {
      progress_.warn(formatted("{}; solving nonce {} again", error.what(), nonce));
      return std::nullopt;
    }
  }

  [[nodiscard]] std::pair<NonceResult, Digest> solve(std::uint64_t nonce, const Workers::Worker& worker) {
    const Result executed =
        execute(plan_, {.seed = job_.benchmark.seed(nonce), .judges_saves = false, .solver_turn = &worker.solver_turn},
                worker.resources);
    const SolverRun& run = *executed.solver;
    solver_files_.require_unchanged();
    const Output output{
        nonce, encode_solution(run.solution ? run.solution->as<hypergraph::Partition>() : hypergraph::Partition{})};
    folder_.save(output);
    NonceResult result = result_of(executed.judgement->verdict);
    if (!result.quality && !has_stderr_.exchange(true)) {
      result.stderr_tail = run.stderr_tail;
      result.stdout_tail = run.stdout_tail;
    }
    result.time_limited = run.time_limited;
    return {std::move(result), output.leaf()};
  }

  const RunRequest& job_;
  Folder folder_;
  const Plan& plan_;
  const runs::SolverFingerprint& solver_files_;
  Progress& progress_;
  std::atomic<bool> has_stderr_ = false;
};

std::vector<std::int64_t> medians_of(std::span<const NonceResult> results, std::size_t bundle_size) {
  std::vector<std::int64_t> medians;
  std::vector<std::int64_t> bundle;
  for (const NonceResult& result : results) {
    bundle.push_back(result.quality.value_or(lowest_quality));
    if (bundle.size() < bundle_size) continue;
    medians.push_back(bundle_median(bundle));
    bundle.clear();
  }
  return medians;
}

}  // namespace

std::size_t RunReport::valid() const {
  return std::ranges::count_if(results, [](const NonceResult& result) { return result.quality.has_value(); });
}

RunReport run(const RunRequest& job, const Resources& resources) {
  check_sizes(job);
  RunReport report{.track = "n_h_edges=" + job.benchmark.track().text("n_h_edges"),
                   .nonces = job.nonces,
                   .results = std::vector<NonceResult>(job.nonces.size()),
                   .bundle_size = job.bundle_size.value_or(job.nonces.size())};
  const InstanceRequest first{find_challenge(challenge_name), job.benchmark.track(),
                              job.benchmark.seed(job.nonces.at(0))};
  Plan plan{{.instance = first, .solver = job.solver, .private_paths = {job.out}}, resources.device};
  plan.settle_device();
  const runs::SolverFingerprint solver_files{plan.request().solver};
  report.solver = describe_solver(plan, solver_files);
  const std::optional<Seconds> time_limit = job.solver.limits.time;
  const Folder folder{job.out};
  folder.claim({{"settings", job.benchmark.settings()},
                {"rand_hash", job.benchmark.rand_hash()},
                {"solver", report.solver},
                {"time_limit", time_limit ? std::to_string(time_limit->count()) : ""},
                {"solver_version", runs::solver_version(plan, solver_files)}});

  // TIG counts only quality, so under a time limit each nonce gets the whole machine.
  Workers workers{plan,
                  time_limit ? job.jobs.value_or(1) : job.jobs,
                  job.nonces.size(),
                  {.threads = resources.threads, .device = resources.device, .stop = resources.stop}};
  NonceRunner runner{job, plan, solver_files, resources.progress};
  std::vector<Digest> leaves(job.nonces.size());
  std::atomic<std::uint64_t> done = 0;
  workers.run(job.nonces.size(), [&](const Workers::Worker& worker, std::size_t i) {
    std::tie(report.results[i], leaves[i]) = runner.finish(job.nonces.at(i), worker);
    resources.progress.update("solving", static_cast<double>(++done) / static_cast<double>(job.nonces.size()));
  });

  report.bundle_medians = medians_of(report.results, report.bundle_size);
  if (job.nonces.at(0) == 0 && !job.nonces.has_gaps()) {
    folder.save_tree(leaves);
    report.root = merkle_root(leaves, hash_pair);
  }
  return report;
}

report::Document report_of(const RunReport& run) {
  constexpr std::size_t most_faults = 10;
  const std::vector<NonceResult>& results = run.results;
  report::Document document;
  document.show(report::Role::verdict,
                formatted("{} of {} nonces of {} are valid", run.valid(), results.size(), run.track));
  document.add({{"challenge", challenge_name},
                {"track", run.track},
                {"solver", run.solver, "solver"},
                {"valid", run.valid() == results.size()},
                {"proved", true}});
  document.show("nonces", formatted("{}, of which {} were solved before", run.nonces.text(),
                                    std::ranges::count(results, true, &NonceResult::resumed)));
  if (const auto cut_short = std::ranges::count(results, true, &NonceResult::time_limited))
    document.show("time limit", formatted("it shaped {} of the solutions, so another run may give others", cut_short));
  for (std::size_t i = 0, faults = 0; i < results.size() && faults < most_faults; ++i) {
    if (results[i].quality) continue;
    document.show(formatted("nonce {}", run.nonces.at(i)), "invalid: " + results[i].reason);
    ++faults;
  }
  std::vector<std::string> medians;
  std::vector<report::Fields> bundles;
  for (const std::int64_t median : run.bundle_medians) {
    medians.push_back(std::to_string(median));
    bundles.push_back(
        {{"first_nonce", std::to_string(run.nonces.at(bundles.size() * run.bundle_size))}, {"median", median}});
  }
  document.add({{"bundle_size", run.bundle_size, "bundle size"},
                {"", std::move(medians), "bundle medians"},
                {"bundles", std::move(bundles)},
                {"merkle_root", report::hex_of(run.root)},
                {"", run.root ? run.root->hex() : "none, as TIG's tree needs every nonce from 0 on", "Merkle root"}});
  for (const NonceResult& result : results) show_log(document, result.stdout_tail, result.stderr_tail);
  document.show(report::Role::verbatim,
                "Fuel and runtime signature are not reproduced, so these outputs cannot be sent to TIG's network.\n");
  const auto row_of = [&run](std::size_t index) -> report::Fields {
    const NonceResult& result = run.results[index];
    return {{"nonce", std::to_string(run.nonces.at(index))},
            {"valid", result.quality.has_value()},
            {"proved", true},
            {"quality", result.quality},
            {"reason", report::when(!result.quality, result.reason)},
            {"resumed", report::when(result.resumed, true)},
            {"time_limited", report::when(!result.resumed, result.time_limited)}};
  };
  document.add("results", {results.size(), row_of});
  return document;
}

}  // namespace seedjudge::tig
