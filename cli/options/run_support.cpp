#include "cli/options/run_support.hpp"

#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/progress_bar.hpp"
#include "runs/cluster/slices.hpp"

namespace seedjudge::cli {

std::optional<runs::NonceRange> nonces_of(const Arguments& arguments) {
  if (const auto text = arguments.value("nonces")) return runs::parse_nonces(*text);
  return std::nullopt;
}

Option jobs_option() {
  return {"jobs", "N", "nonces to solve at once; by default one for each thread, but 1 on a GPU or where time ranks"};
}

std::optional<unsigned> jobs_of(const Arguments& arguments) {
  constexpr unsigned most_jobs = 1024;
  return count_of(arguments, "jobs", 1, most_jobs);
}

Option sign_option() { return {"sign", "FILE", "sign the finished run with this Ed25519 private key, in PEM form"}; }

std::optional<runs::SigningKey> signing_key_of(const Arguments& arguments) {
  if (const auto file = arguments.value("sign")) return runs::SigningKey{*file};
  return std::nullopt;
}

std::vector<Option> folder_options() {
  return {{"shard", "I/N", "do only share I of N, from 0; mpirun, srun and Slurm arrays need none"},
          sign_option(),
          {"repair", "", "drop what is damaged in the folder, and compute it again"}};
}

runs::RunOptions run_options_of(const Arguments& arguments) {
  runs::RunOptions options{.folder = arguments.value("out").value_or(""),
                           .key = signing_key_of(arguments),
                           .repair = arguments.has("repair"),
                           .reused = arguments.value("reuse")};
  if (const auto shard = arguments.value("shard")) options.cuts.push_back(runs::parse_shard(*shard));
  return options;
}

Request without_key(const Arguments& arguments, Request request) {
  for (const std::string& key : arguments.values("sign")) request.private_paths.emplace_back(key);
  return request;
}

void on_slice(const Arguments& arguments, const runs::RunOptions& options, bool may_use_gpu,
              const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work) {
  const auto threads_asked = arguments.has("threads") ? std::optional{threads_of(arguments)} : std::nullopt;
  runs::run_slice(options, may_use_gpu, threads_asked, [&](const runs::RunOptions& slice, unsigned thread_count) {
    ProgressBar progress{slice.concludes ? ProgressBar::style_for_long_work() : ProgressBar::Style::hidden};
    ThreadPool threads{thread_count};
    return work(slice, {threads, device_of(arguments), progress, recount_of(arguments)});
  });
}

void with_slice(const Arguments& arguments, Request request, const SliceWork& work) {
  const runs::RunOptions options = run_options_of(arguments);
  runs::RunPlan plan{without_key(arguments, std::move(request)), options, device_of(arguments)};
  on_slice(arguments, options, plan.plan().runner().info().device == Device::gpu,
           [&](const runs::RunOptions& slice, const Resources& resources) { return work(plan, slice, resources); });
}

ExitStatus status_of(const runs::RunSummary& summary) {
  const bool others_work = summary.effort && !summary.seal && runs::rank_of();
  return summary.rejected() && !others_work ? ExitStatus::rejected : ExitStatus::done;
}

ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary) {
  print_report(arguments, arguments.value("output"), report_of(summary));
  return status_of(summary);
}

}  // namespace seedjudge::cli
