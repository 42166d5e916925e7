#include "solvers/census/gpu_sweep.hpp"

#include <atomic>
#include <bit>

#include "challenges/census/search/sweep.hpp"
#include "common/error.hpp"
#include "common/gpu/cuda.hpp"
#include "common/system/threads.hpp"
#include "common/text/format.hpp"
#include "solvers/census/gpu_passes.hpp"
#include "solvers/census/listing_limit.hpp"

namespace seedjudge::census {
namespace {

using Offsets = gpu::Buffer<std::uint32_t>;

/// Sweeps a batch on the calling thread's stream.
class BatchSweeper {
 public:
  BatchSweeper(const Sweep& sweep, const GpuPlan& plan, const RankTree& tree, const Context& context)
      : sweep_{sweep},
        plan_{plan},
        context_{context},
        batch_{tree, sweep.family.vertices, sweep.family.edges(), 0, nullptr} {}

  /// Fills in the records of the chunks that make up `ranks`, without colours.
  void sweep(const Ranks& ranks, std::span<ChunkRecord> records, ListingLimit& limit) {
    const auto size = static_cast<std::uint32_t>(ranks.count);
    const auto marks = gpu::Buffer<std::uint32_t>::zeros(divide_up(size, marks_per_word));
    batch_.first_rank = ranks.first;
    batch_.colourable = marks.data();
    const std::uint64_t refuted = classify(0, size);
    const std::uint64_t colourable = tally(ranks, records);
    if (colourable + refuted != size)
      throw SolverError{ErrorCode::gpu_error,
                        formatted("of the {} graphs from rank {}, the GPU coloured {} and refuted {}", size,
                                  ranks.first, colourable, refuted)};
    if (!sweep_.every_witness || colourable == 0) return;
    limit.add(colourable);
    list_witnesses(marks.download(), records);
  }

  std::uint64_t finished_on_host = 0;
  std::uint64_t reruns = 0;

 private:
  /// Sums up the marks by chunk, and returns how many there are.
  [[nodiscard]] std::uint64_t tally(const Ranks& ranks, std::span<ChunkRecord> records) const {
    const auto tallies = gpu::Buffer<DeviceTally>::zeros(records.size());
    queue_tally(batch_, ranks.count, sweep_.chunk_size, tallies.data());
    std::uint64_t colourable = 0;
    auto record = records.begin();
    for (const DeviceTally& found : tallies.download()) {
      record->tally = {found.count, found.digest};
      if (found.count > 0 && !sweep_.every_witness)
        record->witnesses.push_back({ranks.first + ~found.lowest_complement});
      colourable += found.count;
      ++record;
    }
    return colourable;
  }

  void list_witnesses(const std::vector<std::uint32_t>& marks, std::span<ChunkRecord> records) const {
    std::uint32_t word_offset = 0;
    for (std::uint32_t word : marks) {
      for (; word != 0; word &= word - 1)
        records[word_offset / sweep_.chunk_size].witnesses.push_back(
            {batch_.first_rank + word_offset + std::countr_zero(word)});
      word_offset += marks_per_word;
    }
  }

  /// Marks the colourable offsets from `begin` up to `end`, and returns how many of the others it refuted.
  std::uint64_t classify(std::uint32_t begin, std::uint32_t end) {
    Offsets open;
    std::uint32_t open_count = 1;
    std::uint32_t open_length = end - begin;
    std::uint64_t refuted = 0;
    const auto run_pass = [&](std::uint32_t length, std::uint32_t most_open, const auto& queue) {
      if (open_count == 0) return;
      context_.progress.heartbeat();
      const std::uint32_t split = divide_up(open_length, length);
      const std::uint32_t capacity = std::min(most_open, open_count * split);
      Offsets still_open(capacity);
      const auto counts = gpu::Buffer<PassCounts>::zeros(1);
      queue(batch_, {open.data(), open_count, split, length, begin, end, still_open.data(), capacity, counts.data()});
      const PassCounts found = counts.read(0);
      refuted += found.refuted;
      open = std::move(still_open);
      open_count = found.open;
      open_length = length;
    };

    for (const std::uint32_t length : plan_.runs) run_pass(length, UINT32_MAX, queue_first_look);
    run_pass(1, plan_.queue, queue_first_look);
    if (open_count > plan_.queue) {
      // The queue overflowed, so redo each half. The marks stay valid, and only the refuted count is discarded.
      ++reruns;
      const std::uint32_t middle = begin + (end - begin) / 2;
      return classify(begin, middle) + classify(middle, end);
    }
    for (const unsigned budget : plan_.budgets)
      run_pass(1, UINT32_MAX,
               [budget](const DeviceBatch& batch, const Pass& pass) { queue_closer_look(batch, pass, budget); });
    return open_count > 0 ? refuted + finish_on_host(open.download(open_count)) : refuted;
  }

  std::uint64_t finish_on_host(std::vector<std::uint32_t> offsets) {
    constexpr std::uint32_t struck_out = UINT32_MAX;
    finished_on_host += offsets.size();
    context_.threads.run(offsets.size(), [&](std::size_t index) {
      if (!is_colourable(sweep_.family.graph_at(batch_.first_rank + offsets[index]), batch_.vertices,
                         context_.progress))
        offsets[index] = struck_out;
    });
    const std::uint64_t refuted = std::erase(offsets, struck_out);
    if (!offsets.empty()) queue_marking(batch_, Offsets{offsets}.data(), offsets.size());
    return refuted;
  }

  const Sweep& sweep_;
  const GpuPlan& plan_;
  const Context& context_;
  DeviceBatch batch_;
};

}  // namespace

GpuSweep sweep_on_gpu(const Sweep& sweep, const GpuPlan& plan, const Context& context) {
  const RankTables tables{sweep.family};
  const gpu::Buffer<std::uint64_t> device_binomials{binomials()};
  const gpu::Buffer<Word128> free_edges{tables.free_edges()};
  const RankTree tree{device_binomials.data(), free_edges.data(), tables.tree().root};
  gpu::synchronize();

  // Several streams keep the GPU busy while one waits for its last few hard graphs, or while its thread colours
  // witnesses.
  const std::size_t batch_chunks = divide_up(plan.batch, sweep.chunk_size);
  const std::size_t batches = divide_up(sweep.chunk_count(), batch_chunks);
  std::vector<ChunkRecord> chunks(sweep.chunk_count());
  std::atomic<std::uint64_t> finished_on_host = 0;
  std::atomic<std::uint64_t> reruns = 0;
  ListingLimit limit;
  share_out(context.threads, plan.streams, batches, [&](std::size_t /*stream*/, std::size_t batch) {
    const Ranks ranks = sweep.ranks.piece(batch, batch_chunks * sweep.chunk_size);
    const auto records = std::span{chunks}.subspan(batch * batch_chunks, divide_up(ranks.count, sweep.chunk_size));
    BatchSweeper sweeper{sweep, plan, tree, context};
    sweeper.sweep(ranks, records, limit);
    finished_on_host += sweeper.finished_on_host;
    reruns += sweeper.reruns;
    context.threads.run(records.size(),
                        [&](std::size_t chunk) { colour_witnesses(sweep.family, records[chunk], context.progress); });
    context.progress.update("sweeping", static_cast<double>(batch + 1) / static_cast<double>(batches));
  });
  return {std::move(chunks), finished_on_host, reruns};
}

}  // namespace seedjudge::census
