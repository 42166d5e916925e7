// Estimates what a search over classes would cost, by following a random sample of each level (Knuth's estimator,
// with a population in place of a single path). The spread between repeats shows how far to trust it.
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "challenges/census/search/extension.hpp"
#include "common/random.hpp"
#include "common/text/user_text.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::census;

constexpr int first_level_shown = 10;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void estimate(const Goal& goal, std::size_t population, std::uint64_t seed, ThreadPool& threads) {
  Random random{seed};
  std::vector<Graph> level{{.vertices = 1}};
  double graphs_per_sample = 1;
  double seconds = 0;
  std::printf("n=%d least=%d, graphs by level:", goal.vertices, goal.least_edges);
  for (int vertices = 1; vertices < goal.vertices; ++vertices) {
    if (level.size() > population) {
      graphs_per_sample *= static_cast<double>(level.size()) / static_cast<double>(population);
      random.shuffle(std::span{level});
      level.resize(population);
    }
    const double start = cpu_seconds();
    level = children_of(level, goal, Context{threads});
    seconds += (cpu_seconds() - start) * graphs_per_sample;
    if (vertices + 1 >= first_level_shown)
      std::printf(" %d: %.2g", vertices + 1, static_cast<double>(level.size()) * graphs_per_sample);
  }
  std::printf("; %.3g core-seconds\n", seconds);
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
  const auto number = [&](int place) { return place < count ? parse_number<int>(arguments[place]).value_or(-1) : -1; };
  const Goal goal{number(1), number(2), pairs_of(max_vertices)};
  const int population = number(3);
  const int repeats = number(4);
  const int thread_count = number(5);
  if (count != 6 || goal.vertices > max_vertices || goal.least_edges < 0 ||
      std::min({goal.vertices, population, repeats, thread_count}) < 1) {
    std::fputs("usage: census_frontier VERTICES LEAST_EDGES POPULATION REPEATS THREADS\n", stderr);
    return 2;
  }
  ThreadPool threads{static_cast<unsigned>(thread_count)};
  for (int repeat = 0; repeat < repeats; ++repeat) estimate(goal, population, repeat, threads);
}
