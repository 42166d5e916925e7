// Times the verifier on a loaded instance of each of TIG's tracks, with every node in a random part.

#include <cstdio>

#include "benchmarks/median.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "common/random.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr std::size_t repeats = 51;

Partition random_balanced_partition(const Instance& instance) {
  Partition partition(instance.graph.node_count());
  for (NodeId node = 0; node < partition.size(); ++node) partition[node] = node % instance.rules.parts;
  Random{1}.shuffle(std::span{partition});
  return partition;
}

void time_track(const std::string& track, const Context& context) {
  const Instance instance = Partitioning::generate(Settings::parse(track), Seed::from_text("benchmark"), context);
  const Partition partition = random_balanced_partition(instance);
  const double verifying = median_milliseconds(repeats, [&] {
    if (!Partitioning::verify(instance, partition, Seed{}, context).valid()) throw std::logic_error{"rejected"};
  });
  const double hashing = median_milliseconds(repeats, [&] {
    Partitioning::describe(instance, context);
    Partitioning::hash_solution(partition, context);
  });
  std::printf("%-18s %9zu %10.2f %8.2f\n", track.c_str(), instance.graph.pin_count(), verifying, hashing);
}

}  // namespace
}  // namespace seedjudge::hypergraph

int main() try {
  using namespace seedjudge;
  ThreadPool threads{available_cores()};
  std::printf("%-18s %9s %10s %8s\n", "track", "pins", "verify ms", "hash ms");
  for (const std::string& track : hypergraph::Partitioning::info().standard_tracks)
    hypergraph::time_track(track, {threads});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
