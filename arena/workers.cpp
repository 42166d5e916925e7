#include "arena/workers.hpp"

#include <algorithm>
#include <atomic>

#include "arena/device_choice.hpp"

namespace seedjudge {
namespace {

bool solves_on_gpu(const Plan& plan) { return plan.runner().info().device == Device::gpu; }
bool is_ranked_by_time(const Plan& plan) { return plan.challenge().info().ranking == Ranking::time; }

unsigned default_jobs(const Plan& plan, std::size_t items, unsigned threads) {
  if (solves_on_gpu(plan) || is_ranked_by_time(plan)) return 1;
  return std::clamp<std::size_t>(items, 1, threads);
}

}  // namespace

Workers::Workers(const Plan& plan, std::optional<unsigned> jobs, std::size_t items, const Resources& resources)
    : plan_{plan}, resources_{resources}, turns_(jobs.value_or(default_jobs(plan, items, resources.threads.size()))) {
  constexpr unsigned workers_per_gpu_solver = 3;
  // Under a time limit, the work of the others would cost the solver some quality.
  const bool overlaps = solves_on_gpu(plan) && (is_ranked_by_time(plan) || !plan.request().solver.limits.time);
  size_ = turns_.size() * (overlaps ? workers_per_gpu_solver : 1);
}

void Workers::run(std::size_t count, const std::function<void(const Worker&, std::size_t)>& work) {
  if (count == 0) return;
  // Generating on the solver's GPU would be charged to the solver's time.
  const bool spares_gpu = !plan_.source().is_generated() || (solves_on_gpu(plan_) && is_ranked_by_time(plan_));
  const Device generator = spares_gpu ? Device::cpu : choose_device(resources_.device);
  const auto workers = static_cast<unsigned>(std::min<std::size_t>(size_, count));
  std::atomic<std::size_t> next = 0;
  ThreadPool{workers}.run(workers, [&](std::size_t number) {
    try {
      ThreadPool threads{threads_each()};
      const Worker worker{number,
                          {threads, generator, resources_.progress, resources_.recount, resources_.stop},
                          turns_[number % turns_.size()]};
      for (std::size_t index = next++; index < count; index = next++) work(worker, index);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace seedjudge
