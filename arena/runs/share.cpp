#include "arena/runs/share.hpp"

#include <algorithm>
#include <thread>

#include "arena/runs/gpu_workers.hpp"
#include "arena/runs/ranks.hpp"

namespace seedjudge::runs {
namespace {

unsigned usual_threads_of(const Rank& rank) {
  // A rank that is bound to some cores has them to itself.
  const bool bound = available_cores() < std::thread::hardware_concurrency();
  return std::max<std::size_t>(1, available_cores() / (bound ? 1 : rank.on_node.count));
}

}  // namespace

void run_share(RunOptions options, const SolveJob& job, std::optional<Device> device, std::optional<unsigned> threads,
               const ShareWork& work) {
  if (options.cuts.empty())
    if (const auto task = array_task_of()) options.cuts.push_back(*task);
  std::vector<std::string> gpus;
  if (may_use_gpu(job, device)) gpus = usable_gpus();

  if (const auto rank = rank_of()) {
    options.cuts.push_back(rank->in_world);
    if (gpus.size() > 1) see_only_gpu(gpus[rank->on_node.index % gpus.size()]);
    gpus.clear();
    threads = threads.value_or(usual_threads_of(*rank));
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
