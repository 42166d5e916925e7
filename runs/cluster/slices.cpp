#include "runs/cluster/slices.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "common/system/machine.hpp"
#include "common/text/format.hpp"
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

Slice Slice::for_process(Shard process) const {
  Slice part{options, std::max(1U, threads / static_cast<unsigned>(process.count))};
  part.options.slices.push_back(process);
  part.options.concludes = process.index == 0;
  return part;
}

Slice find_slice(RunOptions options, std::vector<std::string> gpus, std::optional<unsigned> threads) {
  const bool is_named = !options.slices.empty();
  if (!is_named)
    if (const auto task = array_task_of(options.folder)) options.slices.push_back(*task);
  if (const auto rank = rank_of()) {
    if (!is_named) options.slices.push_back(rank->in_world);
    if (!gpus.empty()) gpus = {gpus[rank->on_node.index % gpus.size()]};
    threads = threads.value_or(threads_of_rank(rank->on_node, available_cores(), cores_of_launcher(*rank)));
  }
  return {std::move(options), threads.value_or(available_cores()), std::move(gpus)};
}

}  // namespace seedjudge::runs
