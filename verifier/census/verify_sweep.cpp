#include "challenges/census/search/sweep.hpp"
#include "common/text/format.hpp"
#include "verifier/census/checking.hpp"
#include "verifier/census/rainbow.hpp"

namespace seedjudge::census {
namespace {

/// A self-check recounts the whole sweep up to this many graphs, which takes a few seconds at most.
constexpr std::uint64_t most_graphs_recounted_in_full = 1 << 21;

Fault chunk_fault(std::string code, std::size_t chunk, const std::string& message) {
  return Rejection{std::move(code), {count_fact("chunk", chunk)}, formatted("chunk {} {}", chunk, message)};
}

Fault check_record(const Sweep& sweep, std::size_t chunk, const ChunkRecord& record) {
  const Ranks ranks = sweep.chunk(chunk);
  const std::uint64_t count = record.tally.count;
  const std::size_t listed = record.witnesses.size();
  if (count > ranks.count)
    return chunk_fault("count_too_large", chunk, formatted("counts {} of its {} graphs", count, ranks.count));
  if (listed != count && (sweep.every_witness || listed != 1 || count == 0))
    return chunk_fault("wrong_witness_count", chunk,
                       formatted("counts {} graphs and has {} witnesses; it needs {}one for each", count, listed,
                                 sweep.every_witness || count < 2 ? "" : "one, or "));
  Tally shown;
  for (std::size_t place = 0; place < listed; ++place) {
    const std::uint64_t rank = record.witnesses[place].rank;
    if (!ranks.contains(rank))
      return chunk_fault(
          "witness_outside_chunk", chunk,
          formatted("has a witness of rank {}; its ranks are {} to {}", rank, ranks.first, ranks.end() - 1));
    if (place > 0 && rank <= record.witnesses[place - 1].rank)
      return chunk_fault(
          "witnesses_out_of_order", chunk,
          formatted("lists rank {} after {}; ranks must ascend", rank, record.witnesses[place - 1].rank));
    if (Fault fault = find_colouring_fault(sweep.family.graph_at(rank), record.witnesses[place].colours))
      return located(std::move(fault), {"rank", std::to_string(rank)}, formatted("the witness of rank {}", rank));
    shown.add(rank);
  }
  if (listed == count && shown != record.tally)
    return chunk_fault(
        "wrong_digest", chunk,
        formatted("has the digest {:016x}, but its witnesses give {:016x}", record.tally.digest, shown.digest));
  return std::nullopt;
}

Fault recount(const Sweep& sweep, std::size_t chunk, const ChunkRecord& record) {
  const ChunkRecord truth = count_chunk(sweep, chunk);
  if (truth.tally.count != record.tally.count)
    return chunk_fault("wrong_count", chunk,
                       formatted("counts {} colourable graphs, but has {}", record.tally.count, truth.tally.count));
  if (truth.tally.digest != record.tally.digest)
    return chunk_fault(
        "wrong_digest", chunk,
        formatted("has the digest {:016x}, but a recount gives {:016x}", record.tally.digest, truth.tally.digest));
  if (truth.tally.count > 0 && truth.witnesses[0].rank != record.witnesses[0].rank)
    return chunk_fault("witness_not_lowest", chunk,
                       formatted("shows rank {}, but its lowest colourable rank is {}", record.witnesses[0].rank,
                                 truth.witnesses[0].rank));
  return std::nullopt;
}

}  // namespace

Verdict verify_kind(const Sweep& sweep, const SweepResult& result, const Seed& entropy, const Context& context) {
  if (result.sweep != sweep) return refuse_other_instance();
  const std::vector<ChunkRecord>& chunks = result.chunks;
  if (chunks.size() != sweep.chunk_count())
    return {Rejection{
        "wrong_chunk_count", {}, formatted("there are {} chunks, not {}", chunks.size(), sweep.chunk_count())}};
  if (Fault fault = first_fault(chunks.size(), "checking witnesses", context,
                                [&](std::size_t chunk) { return check_record(sweep, chunk, chunks[chunk]); }))
    return {std::move(fault)};

  const Sample sample{chunks.size(), "chunks", sweep.ranks.count <= most_graphs_recounted_in_full, entropy, context};
  Verdict verdict = sample.check("recounting", [&](std::size_t chunk) { return recount(sweep, chunk, chunks[chunk]); });
  if (!verdict.valid()) return verdict;

  Tally total;
  std::uint64_t witnesses = 0;
  for (const ChunkRecord& record : chunks) {
    total = {total.count + record.tally.count, total.digest + record.tally.digest};
    witnesses += record.witnesses.size();
  }
  Facts metrics{count_fact("colourable", total.count),
                count_fact("refuted", sweep.ranks.count - total.count),
                count_fact("edges", sweep.family.edges()),
                count_fact("witnesses", witnesses),
                {"digest", formatted("{:016x}", total.digest)}};
  if (sweep.family.is_whole()) metrics.insert(metrics.begin(), count_fact("labelled", total.count));
  return sample.acceptance(std::move(metrics),
                           formatted("at least {} graphs are colourable, by their witnesses", witnesses),
                           "the counts are exact");
}

}  // namespace seedjudge::census
