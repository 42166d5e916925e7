#include "challenges/kronecker/challenge.hpp"

#include "challenges/kronecker/files/instance_file.hpp"
#include "challenges/kronecker/files/solution_file.hpp"
#include "challenges/kronecker/jobs.hpp"
#include "common/random.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

Facts facts_of(const Instance& instance) {
  if (const auto* list = std::get_if<ListJob>(&instance))
    return {count_fact("n", list->largest_n()), count_fact("triples", list->triples.size())};
  if (const auto* block = std::get_if<BlockJob>(&instance))
    return {count_fact("n", block->n()), count_fact("m", block->side()), count_fact("triples", block->size())};
  const auto& table = std::get<TableJob>(instance);
  std::uint64_t triples = 0;
  for (std::uint32_t unit = table.units().begin; unit < table.units().end; ++unit)
    triples += table.layout->triples_in(unit);
  return {count_fact("n", table.layout->n()), count_fact("partitions", table.layout->partitions().size()),
          count_fact("triples", triples), count_fact("bands", table.bands.size()),
          count_fact("units", table.units().size())};
}

}  // namespace

ChallengeInfo Kronecker::info() {
  return {
      .summary = "Kronecker coefficients of the symmetric group, exactly",
      .ranking = Ranking::time,
      .standard_tracks = {"n=20,m=64", "n=30,m=128", "n=40,m=256"},
      .seeded_keys = {{"n", "", formatted("the partitions are of this number, up to {}", max_n)},
                      {"m", "", "the side of a seeded block; without it the job is the whole table, and needs no seed"},
                      {"rows", "", "only partitions of at most this many rows"},
                      {"bands", "", "only the bands FIRST..LAST of a table, as in one of its shards"}},
      .input_keys = {{"n", "", "refuse partitions of any other number"}},
      .example_instances = {"--track n=20,m=64 --seed demo", "--input triples.txt"}};
}

void Kronecker::check_track(const Settings& track, const std::optional<Seed>& seed) {
  table_job_of(track);
  if (!track.has("m")) return;
  static_cast<void>(track.integer("m", 1, max_block_side));
  if (track.has("bands"))
    throw InputError{ErrorCode::conflicting_options, "bands are parts of a whole table, and do not go with m"};
  if (!seed)
    throw InputError{ErrorCode::missing_seed,
                     "a block is drawn from a seed: give --seed, or leave out m for the whole table"};
}

Instance Kronecker::generate(const Settings& track, const std::optional<Seed>& seed, const Context& /*context*/) {
  check_track(track, seed);
  TableJob table = table_job_of(track);
  if (!track.has("m")) return table;
  const std::vector<Partition>& choices = table.layout->partitions();
  BlockJob block{.max_rows = table.layout->max_rows()};
  for (std::size_t axis = 0; axis < block.lists.size(); ++axis) {
    Random random{seed->word(axis)};
    block.lists[axis].resize(track.integer("m", 1, max_block_side));
    for (Partition& pick : block.lists[axis]) pick = choices[random.below(choices.size())];
  }
  return block;
}

Instance Kronecker::load(const Settings& track, std::span<const Path> files, const Context& context) {
  return read_instance(files, track.has("n") ? std::optional<int>{track.integer("n", 1, max_n)} : std::nullopt,
                       context);
}

Description Kronecker::describe(const Instance& instance, const Context& /*context*/) {
  return {track_of(instance),
          Sha256{}.add_text("seedjudge/kronecker-instance/1").add_text(instance_text(instance)).finish(),
          facts_of(instance)};
}

void Kronecker::write_instance(const Instance& instance, const Path& file, const Context& context) {
  write_instance_file(instance, file, context);
}

Solution Kronecker::read_solution(const Instance& instance, const Path& file, const Context& context) {
  try {
    return read_solution_file(instance, file, context);
  } catch (const FormatError& error) {
    throw MalformedSolution{error};
  }
}

void Kronecker::write_solution(const Solution& solution, const Path& file, const Context& context) {
  write_solution_file(solution, file, context);
}

void Kronecker::check_output(const Instance& instance, const Path& file) { check_solution_name(instance, file); }

Digest Kronecker::hash_solution(const Solution& solution, const Context& /*context*/) {
  if (const auto* table = std::get_if<TableAnswer>(&solution)) return Sha256{}.add_text(summary_text(*table)).finish();
  return Sha256{}
      .add_text("seedjudge/kronecker-values/1")
      .add_bytes(std::get<Coefficients>(solution).values.bytes())
      .finish();
}

}  // namespace seedjudge::kronecker
