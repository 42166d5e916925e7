// The judge's own cost for each sandboxed nonce: writing the instance, making the sandbox, watching it, taking it down
// and reading the answer. The solver is one echo of the shell's, so all of the time is counted as the judge's.

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>

#include "arena/instance_source.hpp"
#include "arena/runner.hpp"
#include "challenges/registry.hpp"

namespace seedjudge {
namespace {

constexpr double target_ms = 10;
constexpr std::size_t nonces = 200;

double cpu_ms() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) total += 1e3 * time.tv_sec + 1e-3 * time.tv_usec;
  }
  return total;
}

/// Whether the target is met.
bool measure(const char* track) {
  ThreadPool threads{1};
  const Context context{threads};
  const AnyChallenge& challenge = find_challenge("hypergraph");
  const AnyInstance instance = InstanceSource{{challenge, Settings::parse(track), Seed::from_entropy()}}.make(context);
  const Description description = challenge.describe(instance, context);
  std::string answer;
  const auto nodes = std::get<std::int64_t>(std::ranges::find(description.facts, "nodes", &Fact::name)->value);
  for (std::int64_t node = 0; node < nodes; ++node) answer += "0\n";
  const SolverRequest solver{.command = concat("echo '", answer, "' > {solution}"),
                             .limits = {.time = Seconds{10}, .memory = 1 << 30}};
  const auto runner = make_runner(challenge, solver, Device::cpu);

  std::vector<double> wall_ms(nonces);
  const double cpu_before = cpu_ms();
  Seconds on_its_clock{};
  for (double& time : wall_ms) {
    const Stopwatch stopwatch;
    const SolverRun run = runner->run({challenge, instance, description}, Seed{}, context, {});
    if (!run.solution) throw SolverError{run.failure};
    on_its_clock += run.seconds;
    time = 1e3 * stopwatch.elapsed().count();
  }
  std::sort(wall_ms.begin(), wall_ms.end());
  const double median = wall_ms[nonces / 2];
  std::printf(
      "%-16s median %5.2f ms, least %5.2f, 90th percentile %5.2f, CPU %5.2f, solver's clock %5.2f: %s the target of "
      "%.0f ms\n",
      track, median, wall_ms.front(), wall_ms[nonces * 9 / 10], (cpu_ms() - cpu_before) / nonces,
      1e3 * on_its_clock.count() / nonces, median < target_ms ? "meets" : "MISSES", target_ms);
  return median < target_ms;
}

}  // namespace
}  // namespace seedjudge

int main() try {
  const bool small = seedjudge::measure("n_h_edges=1000");
  return seedjudge::measure("n_h_edges=10000") && small ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
