#include "challenges/census/challenge.hpp"

#include "challenges/census/files/instance_file.hpp"
#include "challenges/census/files/published_files.hpp"
#include "challenges/census/files/solution_file.hpp"
#include "common/report/facts.hpp"

namespace seedjudge::census {
namespace {

Facts facts_of(const Sweep& sweep) {
  return {count_fact("vertices", sweep.family.vertices), count_fact("edges", sweep.family.edges()),
          count_fact("graphs", sweep.ranks.count), count_fact("chunk_size", sweep.chunk_size),
          count_fact("chunks", sweep.chunk_count())};
}

Facts facts_of(const ClassSearch& search) {
  return {count_fact("vertices", search.vertices), count_fact("units", search.end_unit - search.first_unit)};
}

Facts facts_of(const GraphList& graphs) { return {count_fact("graphs", graphs.size())}; }

}  // namespace

ChallengeInfo Census::info() {
  return {.summary = "Erdős #810: count the graphs whose edges n colours can colour with every 4-cycle rainbow",
          .ranking = Ranking::time,
          .standard_tracks = {"size=tiny", "size=small", "size=medium", "size=large"},
          .seeded_keys = track_keys(),
          .input_keys = input_keys(),
          .example_instances = {"--track size=tiny --seed demo", "--input graphs.g6"}};
}

void Census::check_track(const Settings& track, const std::optional<Seed>& seed) { instance_of(track, seed); }

Instance Census::generate(const Settings& track, const std::optional<Seed>& seed, const Context& /*context*/) {
  return instance_of(track, seed);
}

Instance Census::load(const Settings& track, std::span<const std::filesystem::path> files, const Context& /*context*/) {
  return read_instance(files, track);
}

std::string Census::name_tag(const std::filesystem::path& file) { return residue_tag(file); }

Description Census::describe(const Instance& instance, const Context& /*context*/) {
  return {track_of(instance),
          Sha256{}.add_text("seedjudge/census-instance/1").add_text(instance_text(instance)).finish(),
          std::visit([](const auto& kind) { return facts_of(kind); }, instance)};
}

void Census::write_instance(const Instance& instance, const std::filesystem::path& file, const Context& /*context*/) {
  write_instance_file(instance, file);
}

Solution Census::read_solution(const Instance& instance, const std::filesystem::path& file,
                               const Context& /*context*/) {
  try {
    return read_solution_file(instance, file);
  } catch (const FormatError& error) {
    throw MalformedSolution{error};
  }
}

void Census::write_solution(const Solution& solution, const std::filesystem::path& file, const Context& context) {
  write_solution_file(solution, file, context);
}

void Census::check_output(const Instance& instance, const std::filesystem::path& file) {
  check_solution_name(instance, file);
}

Digest Census::hash_solution(const Solution& solution, const Context& /*context*/) {
  Sha256 hash;
  hash.add_text("seedjudge/census-solution/1");
  print_solution(solution, [&](std::string_view text) { hash.add_text(text); });
  return hash.finish();
}

}  // namespace seedjudge::census
