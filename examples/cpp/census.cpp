// Sweeps a seeded track by deciding each graph on its own, with the library's exact procedure. Neighbouring ranks share
// most of their edges, so much of that work could be saved.
//
// $ build/solver solve census --track size=tiny --seed demo --solver mine
#include "challenges/census/challenge.hpp"
#include "solvers/solver.hpp"

namespace {

using namespace seedjudge;
using namespace seedjudge::census;

ChunkRecord sweep_chunk(const Sweep& sweep, Ranks ranks) {
  const int colours = sweep.family.vertices;
  ChunkRecord record;
  for (std::uint64_t rank = ranks.first; rank < ranks.end(); ++rank) {
    const Graph graph = sweep.family.graph_at(rank);
    if (!is_colourable(graph, colours)) continue;
    record.tally.add(rank);
    if (record.tally.count == 1 || sweep.every_witness)
      record.witnesses.push_back({rank, decide(graph, colours).colouring.value()});
  }
  return record;
}

Solved<Solution> solve(const Instance& instance, const SolveRequest& request) {
  const auto* sweep = std::get_if<Sweep>(&instance);
  if (sweep == nullptr) throw SolverError{"this solver takes only sweeps, such as --track size=tiny"};
  std::vector<ChunkRecord> chunks(sweep->chunk_count());
  request.context.threads.run(chunks.size(), [&](std::size_t i) { chunks[i] = sweep_chunk(*sweep, sweep->chunk(i)); });
  return {SweepResult{*sweep, std::move(chunks)}};
}

const SolverRegistration<Census> registration{{.name = "mine", .summary = "Decides each graph on its own"}, solve};

}  // namespace
