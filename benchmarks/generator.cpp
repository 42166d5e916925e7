// Times each form of the seeded hypergraph generator, from seed to finished instance with its baseline.
//
//     generator_benchmark [gpu] [cpu] [threads]      the tables to print; all of them by default

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>

#include "challenges/hypergraph/generator/cpu/lane_scan.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "common/system/clock.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

using Work = std::function<void()>;

Seed golden_seed(EdgeId edges) { return Seed::from_text(concat("hypergraph/", edges, "/0")); }

Seconds wall_time(const Work& work) {
  const Stopwatch watch;
  work();
  return watch.elapsed();
}

// For one thread, which other programs on the machine then disturb less.
Seconds processor_time(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return Seconds{static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
}

double median_seconds(std::size_t runs, Seconds (*clock)(const Work&), const Work& work) {
  std::vector<Seconds> times(runs);
  for (Seconds& time : times) time = clock(work);
  std::ranges::sort(times);
  return times[runs / 2].count();
}

const char* verdict(bool met) { return met ? "met" : "MISSED"; }

void print_gpu_table() {
  if (const auto why = why_no_gpu()) {
    std::printf("GPU: skipped, as %s\n", why->c_str());
    return;
  }
#if SEEDJUDGE_HAS_CUDA
  struct Track {
    EdgeId edges;
    double tig_seconds;  // TIG's kernels alone, on an H200.
    double target_speedup;
  };
  ThreadPool threads{available_cores()};
  std::printf("GPU, median of 11; checking its functions took %.4f s, once\n", wall_time(hardware_checksums).count());
  std::printf("%8s %9s %9s %9s %9s %9s %8s\n", "edges", "seconds", "sampling", "emulated", "TIG", "target", "speedup");
  for (const Track& track : {Track{10'000, 0.030, 1}, Track{20'000, 0.060, 1}, Track{50'000, 0.154, 5},
                             Track{100'000, 0.322, 5}, Track{200'000, 0.857, 5}}) {
    const Seed seed = golden_seed(track.edges);
    const auto sampling = [&](const Checksums& hardware) {
      return median_seconds(11, wall_time, [&] { sample_on_gpu({seed, track.edges}, Progress::silent(), hardware); });
    };
    const double whole = median_seconds(11, wall_time, [&] {
      generate_seeded(seed, track.edges, {threads, Device::gpu});
    });
    const double target = track.tig_seconds / track.target_speedup;
    std::printf("%8u %9.4f %9.4f %9.4f %9.3f %9.3f %7.1fx %s\n", track.edges, whole, sampling(hardware_checksums()),
                sampling({}), track.tig_seconds, target, track.tig_seconds / whole, verdict(whole <= target));
  }
#endif
}

void print_cpu_table() {
  constexpr double target_speedup = 8;
  ThreadPool one_thread{1};
  std::printf("CPU, one core; the fastest form's target is %.0fx\n", target_speedup);
  std::printf("%8s %10s %9s %8s\n", "edges", "form", "seconds", "speedup");
  for (const EdgeId edges : {50'000, 100'000}) {
    const Recipe recipe{golden_seed(edges), edges};
    const auto finish = [&](const Sample& sample) { finish_instance(recipe, sample.pins, one_thread); };
    const double reference = processor_time([&] { finish(sample_reference(recipe, Progress::silent())); }).count();
    std::printf("%8u %10s %9.3f\n", edges, "reference", reference);
    const std::vector<LaneScan> scans = available_lane_scans();
    for (const LaneScan& scan : scans) {
      const double tuned =
          median_seconds(3, processor_time, [&] { finish(sample_on_cpu(recipe, {one_thread}, scan)); });
      std::printf("%8u %10s %9.3f %7.1fx %s\n", edges, std::string{scan.name}.c_str(), tuned, reference / tuned,
                  &scan == &scans.front() ? verdict(reference / tuned >= target_speedup) : "");
    }
  }
}

void print_threads_table() {
  constexpr EdgeId edges = 200'000;
  constexpr long target_megabytes = 200;
  std::printf("CPU, %u edges, median of 3\n%8s %9s %8s\n", edges, "threads", "seconds", "speedup");
  double alone = 0;
  for (unsigned count = 1; count <= available_cores(); count *= 2) {
    ThreadPool threads{count};
    const double seconds = median_seconds(3, wall_time, [&] { generate_seeded(golden_seed(edges), edges, {threads}); });
    if (count == 1) alone = seconds;
    std::printf("%8u %9.3f %7.1fx\n", count, seconds, alone / seconds);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const long megabytes = usage.ru_maxrss * 1024 / 1'000'000;
  std::printf("peak memory %ld MB, target %ld MB: %s\n", megabytes, target_megabytes,
              verdict(megabytes < target_megabytes));
}

}  // namespace
}  // namespace seedjudge::hypergraph

int main(int count, char** arguments) {
  using namespace seedjudge::hypergraph;
  const auto wanted = [&](std::string_view table) {
    return count == 1 || std::find(arguments + 1, arguments + count, table) != arguments + count;
  };
  // The GPU comes last, as its driver would count towards the peak memory.
  if (wanted("threads")) print_threads_table();
  if (wanted("cpu")) print_cpu_table();
  if (wanted("gpu")) print_gpu_table();
}
