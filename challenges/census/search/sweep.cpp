#include "challenges/census/search/sweep.hpp"

#include <stdexcept>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

/// Walks down the tree of ranks. If the edges common to a branch's graphs are uncolourable, it skips the whole branch.
class ChunkCounter {
 public:
  ChunkCounter(const Sweep& sweep, Progress& progress)
      : sweep_{sweep}, progress_{progress}, tables_{sweep.family}, tree_{tables_.tree()} {}

  ChunkRecord count(const Ranks& ranks) {
    visit(tree_.root, ranks.first, ranks.end() - 1);
    if (record_.tally.count + refuted_ != ranks.count) throw std::logic_error{"the sweep lost count of its graphs"};
    return std::move(record_);
  }

 private:
  /// Trying to refute a smaller branch costs more than it saves.
  static constexpr std::uint64_t smallest_tried = 4;
  /// A heartbeat reads the clock, which would be too slow for smaller branches.
  static constexpr std::uint64_t smallest_with_heartbeat = 256;

  void visit(const Branch& above, std::uint64_t first, std::uint64_t last) {
    const Branch branch = tree_.narrow(above, first, last);
    const Graph shared{sweep_.family.vertices, branch.edges};
    const std::uint64_t size = last - first + 1;
    if (size >= smallest_with_heartbeat) progress_.heartbeat();
    if (size == 1 && is_colourable(shared, shared.vertices, progress_)) {
      if (sweep_.every_witness || record_.witnesses.empty()) record_.witnesses.push_back({first});
      record_.tally.add(first);
    } else if (size == 1 || (size >= smallest_tried && branch.edges != above.edges &&
                             is_refuted_by(Bound::clique, shared, shared.vertices))) {
      refuted_ += size;
    } else {
      const std::uint64_t middle = branch.first_rank + tree_.without_next(branch);
      visit(branch, first, middle - 1);
      visit(branch, middle, last);
    }
  }

  const Sweep& sweep_;
  Progress& progress_;
  RankTables tables_;
  RankTree tree_;
  ChunkRecord record_;
  std::uint64_t refuted_ = 0;
};

}  // namespace

ChunkRecord count_chunk(const Sweep& sweep, std::size_t chunk, Progress& progress) {
  return count_ranks(sweep, sweep.chunk(chunk), progress);
}

ChunkRecord count_ranks(const Sweep& sweep, const Ranks& ranks, Progress& progress) {
  return ChunkCounter{sweep, progress}.count(ranks);
}

void colour_witnesses(const Family& family, ChunkRecord& record, Progress& progress) {
  for (Witness& witness : record.witnesses) {
    progress.heartbeat();
    Decision decision = decide(family.graph_at(witness.rank), family.vertices, progress);
    if (!decision.colouring)
      throw SolverError{ErrorCode::internal_error,
                        formatted("rank {} was counted, but has no colouring", witness.rank)};
    witness.colours = std::move(*decision.colouring);
  }
}

}  // namespace seedjudge::census
