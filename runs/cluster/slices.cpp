#include "runs/cluster/slices.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "common/system/machine.hpp"
#include "common/text/format.hpp"
#include "runs/cluster/gpu_workers.hpp"
#include "runs/cluster/ranks.hpp"

namespace seedjudge::runs {
namespace {

bool has_variable(pid_t process, const std::string& name) {
  std::ifstream variables{formatted("/proc/{}/environ", process)};
  for (std::string entry; std::getline(variables, entry, '\0');)
    if (entry.starts_with(name + '=')) return true;
  return false;
}

/// Those of the nearest ancestor that is no rank itself, as a script around this program would be.
unsigned cores_of_launcher(const Rank& rank) {
  pid_t launcher = getppid();
  while (launcher > 0 && has_variable(launcher, rank.variable))
    launcher = static_cast<pid_t>(kernel_figure(formatted("/proc/{}/status", launcher).c_str(), "PPid:", 0));
  cpu_set_t allowed;
  return sched_getaffinity(launcher, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

}  // namespace

void run_slice(RunOptions options, bool may_use_gpu, std::optional<unsigned> threads, const ShareWork& work) {
  const bool is_cut = !options.cuts.empty();
  if (!is_cut)
    if (const auto task = array_task_of(options.folder)) options.cuts.push_back(*task);
  std::vector<std::string> gpus;
  if (may_use_gpu) gpus = usable_gpus();

  if (const auto rank = rank_of()) {
    if (!is_cut) options.cuts.push_back(rank->in_world);
    if (gpus.size() > 1) see_only_gpu(gpus[rank->on_node.index % gpus.size()]);
    gpus.clear();
    threads = threads.value_or(threads_of_rank(rank->on_node, available_cores(), cores_of_launcher(*rank)));
  }

  const std::size_t workers = std::max<std::size_t>(1, gpus.size());
  const unsigned threads_each = std::max<std::size_t>(1, threads.value_or(available_cores()) / workers);
  const auto work_as = [&](std::size_t worker) {
    options.cuts.push_back({worker, workers});
    options.concludes = worker == 0;
    return work(options, threads_each);
  };
  GpuWorkers others{gpus, work_as};
  if (workers > 1) options.await_others = [&] { return others.wait(); };
  work_as(0);
}

}  // namespace seedjudge::runs
