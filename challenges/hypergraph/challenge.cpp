#include "challenges/hypergraph/challenge.hpp"

#include <algorithm>

#include "challenges/hypergraph/balance/limits.hpp"
#include "challenges/hypergraph/files/formats.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
#include "challenges/hypergraph/generator/generator.hpp"
#include "challenges/hypergraph/hashes.hpp"
#include "challenges/hypergraph/load.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

/// Formats the parts' upper limits for each kind of weight, as in "62:21:21". A long list is cut short, and equal
/// limits are shown once.
std::vector<std::string> upper_limits_of(const Rules& rules, WeightKind kinds) {
  constexpr PartId most_shown = 16;
  std::vector<std::string> lists;
  for (WeightKind kind = 0; kind < kinds; ++kind) {
    const auto limits = std::span{rules.part_limits}.subspan(kind * rules.parts, rules.parts);
    std::string& list = lists.emplace_back(std::to_string(limits[0].most));
    if (std::ranges::count(limits, limits[0]) == rules.parts) continue;
    for (PartId part = 1; part < std::min(rules.parts, most_shown); ++part) list += formatted(":{}", limits[part].most);
    if (rules.parts > most_shown) list += ":...";
  }
  return lists;
}

EdgeId seeded_edges(const Settings& track) {
  if (!track.has("n_h_edges"))
    throw InputError{ErrorCode::missing_argument,
                     "give an instance, as in --track n_h_edges=10000 --seed S, or --input FILE --track parts=8"};
  return static_cast<EdgeId>(track.integer("n_h_edges", min_seeded_edges, max_seeded_edges));
}

const Seed& required(const std::optional<Seed>& seed) {
  if (!seed) throw InputError{ErrorCode::missing_seed, "a generated hypergraph needs a seed: add --seed with any text"};
  return *seed;
}

}  // namespace

ChallengeInfo Partitioning::info() {
  return {
      .summary = "Balanced k-way hypergraph partitioning",
      .standard_tracks = {"n_h_edges=10000", "n_h_edges=20000", "n_h_edges=50000", "n_h_edges=100000",
                          "n_h_edges=200000"},
      .seeded_keys = {{"n_h_edges", "",
                       formatted("the number of edges, from {} to {}; required", min_seeded_edges, max_seeded_edges)}},
      .input_keys = input_track_keys(),
      .conversion_track = "parts=fewest",
      .stored_reading = "format=hmetis",
      .example_instances = {"--track n_h_edges=10000 --seed demo", "--input circuit.hgr --track parts=8"},
      .worst_seeded_quality = -10'000'000};
}

void Partitioning::check_track(const Settings& track, const std::optional<Seed>& seed) {
  seeded_edges(track);
  required(seed);
}

Instance Partitioning::generate(const Settings& track, const std::optional<Seed>& seed, const Context& context) {
  const EdgeId edges = seeded_edges(track);
  SeededHypergraph seeded = generate_seeded(required(seed), edges, context);
  const Weight baseline = seeded.baseline_km1();
  const Weight limit = tig_limits(seeded.graph.node_count(), seeded_parts).most;
  return {.graph = std::move(seeded.graph),
          .rules = {.parts = seeded_parts, .max_part_weight = limit},
          .track = formatted("n_h_edges={}", edges),
          .baseline = baseline};
}

Instance Partitioning::load(const Settings& track, std::span<const std::filesystem::path> files,
                            const Context& context) {
  return load_instance(track, files, context.threads);
}

Description Partitioning::describe(const Instance& instance, const Context& /*context*/) {
  const auto& [graph, rules, track, baseline] = instance;
  const Digest hypergraph_hash = hash_hypergraph(graph);
  Facts facts{{"nodes", std::int64_t{graph.node_count()}}, {"edges", std::int64_t{graph.edge_count()}},
              {"pins", std::ssize(graph.pins.ids)},        {"total_weight", graph.total_node_weight()},
              {"parts", std::int64_t{rules.parts}},        {"max_part_weight", rules.max_part_weight}};
  if (rules.min_part_weight > 0) facts.push_back({"min_part_weight", rules.min_part_weight});
  if (graph.weight_kinds() > 1) facts.push_back({"weight_kinds", std::int64_t{graph.weight_kinds()}});
  if (!rules.part_limits.empty()) facts.push_back({"upper_limits", upper_limits_of(rules, graph.weight_kinds())});
  if (!rules.fixed.empty())
    facts.push_back({"fixed_nodes", std::ssize(rules.fixed) - std::ranges::count(rules.fixed, free_node)});
  if (baseline) facts.push_back({"baseline", *baseline});
  facts.push_back({"hypergraph_hash", hypergraph_hash.hex()});
  return {track, hash_instance(hypergraph_hash, rules), std::move(facts)};
}

void Partitioning::write_instance(const Instance& instance, const std::filesystem::path& file,
                                  const Context& /*context*/) {
  if (const Format named = format_by_name(file).value_or(Format::hmetis); named != Format::hmetis)
    throw InputError{ErrorCode::bad_output_name, formatted("{} would be read back as {}; name an hMETIS file .hgr",
                                                           file.native(), title_of(named))};
  write_hmetis(instance.graph, file);
}

SolverFiles Partitioning::write_solver_files(const Instance& instance, const SolverFilesRequest& request) {
  SolverFiles files{{{"instance", "instance.hgr"},
                     {"fixed", "instance.fix"},
                     {"max_part_weights", "instance.max"},
                     {"min_part_weights", "instance.min"}},
                    "solution.txt",
                    {{"objective", instance.rules.objective == Objective::cut ? "cut" : "km1"},
                     {"min_part_weight", std::to_string(instance.rules.min_part_weight)}}};
  write_hmetis(instance.graph, request.folder / files.inputs["instance"]);
  write_fixed_parts(instance.rules.fixed, instance.graph.node_count(), request.folder / files.inputs["fixed"]);
  for (const auto& [placeholder, limit] :
       {std::pair{"max_part_weights", &WeightLimits::most}, {"min_part_weights", &WeightLimits::least}})
    write_part_weights(instance.rules, instance.graph.weight_kinds(), limit,
                       request.folder / files.inputs[placeholder]);
  return files;
}

Partition Partitioning::read_solution(const Instance& instance, const std::filesystem::path& file,
                                      const Context& /*context*/) {
  try {
    return read_partition(file, instance.graph.node_count());
  } catch (const FormatError& error) {
    throw MalformedSolution{error};
  }
}

void Partitioning::write_solution(const Solution& solution, const std::filesystem::path& file,
                                  const Context& /*context*/) {
  write_partition(solution, file);
}

Digest Partitioning::hash_solution(const Solution& solution, const Context& /*context*/) {
  return hash_partition(solution);
}

}  // namespace seedjudge::hypergraph
