#include "cli/options/run_support.hpp"

#include <cstdlib>
#include <fstream>

#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/progress_bar.hpp"
#include "runs/cluster/gpu_workers.hpp"
#include "runs/cluster/slices.hpp"

namespace seedjudge::cli {
namespace {

/// The command line that started this process.
std::vector<std::string> own_command() {
  std::vector<std::string> words;
  std::ifstream file{"/proc/self/cmdline"};
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  words.at(0) = "/proc/self/exe";
  return words;
}

}  // namespace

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
  return {{"shard", "I/N", "do only slice I of N, from 0; mpirun, srun and Slurm arrays need none"},
          sign_option(),
          {"repair", "", "drop what is damaged in the folder, and compute it again"}};
}

runs::RunOptions run_options_of(const Arguments& arguments) {
  runs::RunOptions options{.folder = arguments.value("out").value_or(""),
                           .key = runs::is_gpu_worker() ? std::nullopt : signing_key_of(arguments),
                           .repair = arguments.has("repair"),
                           .reused = arguments.value("reuse")};
  if (const auto shard = arguments.value("shard")) options.slices.push_back(runs::parse_shard(*shard));
  return options;
}

Request without_key(const Arguments& arguments, Request request) {
  for (const std::string& key : arguments.values("sign")) request.private_paths.emplace_back(key);
  return request;
}

void on_slice(const Arguments& arguments, const runs::RunOptions& options, bool may_use_gpu,
              const std::function<std::uint64_t(const runs::RunOptions&, const Resources&)>& work) {
  const auto threads_asked = arguments.has("threads") ? std::optional{threads_of(arguments)} : std::nullopt;
  const auto work_on = [&](const runs::Slice& slice) {
    ProgressBar progress{slice.options.concludes ? ProgressBar::style_for_long_work() : ProgressBar::Style::hidden};
    ThreadPool threads{slice.threads};
    return work(slice.options, {threads, device_of(arguments), progress, recount_of(arguments)});
  };
  if (runs::is_gpu_worker()) {
    const Shard process = runs::gpu_worker_slice();
    unsetenv(runs::gpu_worker_variable);  // A solver may start this program too.
    runs::end_gpu_worker(work_on(runs::find_slice(options, {}, threads_asked).for_process(process)));
  }

  const std::vector<std::string> command = own_command();
  const std::vector<std::string> gpus = may_use_gpu ? runs::usable_gpus(command) : std::vector<std::string>{};
  const runs::Slice whole = runs::find_slice(options, gpus, threads_asked);
  runs::GpuWorkers others{whole.gpus, command};
  if (gpus.size() > 1) setenv(runs::visible_gpus_variable, whole.gpus.front().c_str(), /*replace=*/1);
  runs::Slice own = whole.for_process({0, std::max<std::size_t>(1, whole.gpus.size())});
  if (whole.gpus.size() > 1) own.options.await_others = [&] { return others.wait(); };
  work_on(own);
}

void with_slice(const Arguments& arguments, Request request, const SliceWork& work) {
  const runs::RunOptions options = run_options_of(arguments);
  runs::RunPlan plan{without_key(arguments, std::move(request)), options, device_of(arguments)};
  on_slice(arguments, options, plan.plan().runner().info().device == Device::gpu,
           [&](const runs::RunOptions& slice, const Resources& resources) { return work(plan, slice, resources); });
}

ExitStatus status_of(const runs::RunSummary& summary) {
  const bool others_work = summary.effort && !summary.manifest && runs::rank_of();
  return summary.rejected() && !others_work ? ExitStatus::rejected : ExitStatus::done;
}

ExitStatus print_summary(const Arguments& arguments, const runs::RunSummary& summary) {
  print_report(arguments, arguments.value("output"), report_of(summary));
  return status_of(summary);
}

}  // namespace seedjudge::cli
