#include <algorithm>

#include "challenges/census/challenge.hpp"
#include "challenges/challenge.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

using Pieces = std::span<const Solution* const>;

Instance shard_of(Sweep sweep, Shard shard) {
  const ShardRange chunks = shard_range(sweep.chunk_count(), shard);
  const std::uint64_t begin = std::min(sweep.ranks.count, chunks.begin * sweep.chunk_size);
  const std::uint64_t end = std::min(sweep.ranks.count, chunks.end * sweep.chunk_size);
  sweep.ranks = {sweep.ranks.first + begin, end - begin};
  return sweep;
}

Instance shard_of(ClassSearch search, Shard shard) {
  const ShardRange units = shard_range(search.end_unit - search.first_unit, shard);
  search.end_unit = search.first_unit + units.end;
  search.first_unit += units.begin;
  return search;
}

Instance shard_of(const GraphList& graphs, Shard shard) {
  const ShardRange part = shard_range(graphs.size(), shard);
  return GraphList(graphs.begin() + part.begin, graphs.begin() + part.end);
}

Solution merged(const Sweep& sweep, Pieces pieces) {
  SweepResult whole{sweep};
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const auto& piece = std::get<SweepResult>(*pieces[index]);
    if (piece.sweep != std::get<Sweep>(shard_of(sweep, {index, pieces.size()})) ||
        piece.chunks.size() != piece.sweep.chunk_count())
      throw SolverError{ErrorCode::internal_error,
                        formatted("the solution of shard {} does not have that shard's chunks", index)};
    whole.chunks.insert(whole.chunks.end(), piece.chunks.begin(), piece.chunks.end());
  }
  return whole;
}

/// In a search for the maximum, each shard lists its own densest graphs, so only the densest overall are kept.
Solution merged(const ClassSearch& search, Pieces pieces) {
  std::vector<ColouredGraph> graphs;
  int most_edges = 0;
  for (const Solution* piece : pieces)
    for (const ColouredGraph& member : std::get<ClassList>(*piece).graphs) {
      graphs.push_back(member);
      most_edges = std::max(most_edges, member.graph.edge_count());
    }
  if (!search.edges)
    std::erase_if(graphs, [&](const ColouredGraph& one) { return one.graph.edge_count() < most_edges; });
  std::ranges::stable_sort(graphs, std::less{}, &ColouredGraph::graph);
  return class_list_of(search, std::move(graphs), /*is_labelled=*/false);
}

Solution merged(const GraphList& /*graphs*/, Pieces pieces) {
  Answers whole;
  for (const Solution* piece : pieces) std::ranges::copy(std::get<Answers>(*piece), std::back_inserter(whole));
  return whole;
}

// A run's root hash covers its shards, so these counts are part of the stored format.
constexpr std::size_t usual_shards = 16;

std::size_t shard_count(const Sweep& sweep) {
  constexpr std::uint64_t graphs_each = 1 << 26;  // This is enough to keep a GPU busy, and takes minutes on a CPU.
  constexpr std::size_t most_shards = 4096;
  return std::min(sweep.chunk_count(), std::clamp(sweep.ranks.count / graphs_each, usual_shards, most_shards));
}

std::size_t shard_count(const ClassSearch& search) {
  const std::size_t wanted = search.vertices <= 12   ? usual_shards
                             : search.vertices <= 14 ? 4 * usual_shards
                                                     : unit_count;
  return std::min<std::size_t>(wanted, search.end_unit - search.first_unit);
}

std::size_t shard_count(const GraphList& graphs) { return std::min(graphs.size(), usual_shards); }

}  // namespace

Instance Census::shard(const Instance& whole, Shard shard) {
  return std::visit([shard](const auto& kind) { return shard_of(kind, shard); }, whole);
}

Solution Census::merge(const Instance& whole, Pieces pieces) {
  return std::visit([pieces](const auto& kind) { return merged(kind, pieces); }, whole);
}

std::vector<double> Census::shard_work(const Instance& whole) {
  const std::size_t count = std::visit([](const auto& kind) { return shard_count(kind); }, whole);
  std::vector<double> equal_costs(std::max<std::size_t>(count, 1), 1.0);
  return equal_costs;
}

}  // namespace seedjudge::census
