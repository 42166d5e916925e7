// Sweeps a seeded track. A thread takes a cheap look at each graph, and the host decides those that stay open.
//
// $ build/solver solve census --track size=tiny --seed demo --solver mine
#include "challenges/census/challenge.hpp"
#include "challenges/census/colouring_steps.hpp"
#include "challenges/census/conflicts.hpp"
#include "common/launch.cuh"
#include "solvers/solver.hpp"

namespace mine {

using namespace seedjudge;
using namespace seedjudge::census;

/// A set of a graph's edges.
using Word = std::uint64_t;

__host__ __device__ Finding look_at(const RankTree& tree, std::uint64_t rank, int vertices) {
  const Word128 edges = tree.narrow(tree.root, rank, rank).edges;
  const auto for_each_edge = [&](const auto& visit) {
    for (int v = 1; v < vertices; ++v)
      for (int u = 0; u < v; ++u)
        if (has(edges, Edge{u, v}.bit())) visit(u, v);
  };
  Word conflicts[bits_in<Word>];
  const int count = find_conflicts<Word, max_vertices>(for_each_edge, conflicts);
  Subgraph core{conflicts, all_below<Word>(count)};
  core.peel(vertices);
  return first_look(core, vertices);
}

std::vector<Finding> look_at_all(const RankTree& tree, Ranks ranks, int vertices) {
  const gpu::Buffer<Finding> findings(ranks.count);
  Finding* finding_of = findings.data();
  gpu::for_each(ranks.count,
                [=] __device__(std::size_t i) { finding_of[i] = look_at(tree, ranks.first + i, vertices); });
  return findings.download();
}

Solved<Solution> solve(const Instance& instance, const SolveRequest& /*request*/) {
  const Sweep* sweep = std::get_if<Sweep>(&instance);
  if (!sweep || sweep->family.edges() > bits_in<Word>) throw SolverError{"this solver only sweeps up to 64 edges"};
  const Family& family = sweep->family;
  const RankTables tables{family};
  const gpu::Buffer binomial_table{binomials()};
  const gpu::Buffer free_edges{tables.free_edges()};
  const RankTree tree{binomial_table.data(), free_edges.data(), tables.tree().root};

  constexpr std::uint64_t batch_size = 1 << 22;
  SweepResult result{*sweep, std::vector<ChunkRecord>(sweep->chunk_count())};
  for (std::uint64_t batch = 0; batch < divide_up(sweep->ranks.count, batch_size); ++batch) {
    const Ranks ranks = sweep->ranks.piece(batch, batch_size);
    const std::vector<Finding> findings = look_at_all(tree, ranks, family.vertices);
    for (std::uint64_t rank = ranks.first; rank < ranks.end(); ++rank) {
      ChunkRecord& record = result.chunks[(rank - sweep->ranks.first) / sweep->chunk_size];
      const Finding finding = findings[rank - ranks.first];
      if (finding == Finding::refuted) continue;
      const bool wants_witness = record.witnesses.empty() || sweep->every_witness;
      if (finding == Finding::open || wants_witness) {
        const auto colouring = decide(family.graph_at(rank), family.vertices).colouring;
        if (!colouring) continue;
        if (wants_witness) record.witnesses.push_back({rank, *colouring});
      }
      record.tally.add(rank);
    }
  }
  return {std::move(result)};
}

const SolverRegistration<Census> registration{
    {.name = "mine", .summary = "A thread looks at each graph", .device = Device::gpu}, solve};

}  // namespace mine
