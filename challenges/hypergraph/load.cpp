#include "challenges/hypergraph/load.hpp"

#include "challenges/hypergraph/balance/keys.hpp"
#include "challenges/hypergraph/challenge.hpp"
#include "challenges/hypergraph/feasibility.hpp"
#include "challenges/hypergraph/files/formats.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

using Path = std::filesystem::path;

std::optional<Path> fix_file_of(const Settings& track, std::span<const Path> files) {
  if (files.empty() || files.size() + (track.has("fixed") ? 1 : 0) > 2)
    throw InputError{ErrorCode::unexpected_argument,
                     "give one hypergraph file and at most one fix file, as a second input or as fixed=FILE"};
  if (track.has("fixed")) return track.text("fixed");
  if (files.size() == 2) return files[1];
  return std::nullopt;
}

bool is_set_to(const Settings& track, std::string_view key, std::string_view value) {
  return track.has(key) && track.text(key) == value;
}

std::optional<Format> stated_format(const Settings& track, const Path& file) {
  if (!track.has("format")) return track.has("model") ? Format::mtx : format_by_name(file);
  const auto format = static_cast<Format>(track.choice("format", format_keys()));
  if (track.has("model") && format != Format::mtx)
    throw InputError{ErrorCode::conflicting_options,
                     formatted("model is for a Matrix Market file, not for format={}", track.text("format"))};
  return format;
}

/// The keys that files and arrays have in common.
std::vector<SettingSpec> rule_keys() {
  std::vector<SettingSpec> keys = balance_keys();
  keys.push_back({.key = "objective", .fallback = "km1", .help = "what to minimise", .choices = {"km1", "cut"}});
  return keys;
}

/// The checks that remain once a hypergraph and its fixed parts are known to be well formed.
Instance checked_instance(Hypergraph graph, std::vector<PartId> fixed, const Balance& balance, const Settings& track) {
  const Objective objective = is_set_to(track, "objective", "cut") ? Objective::cut : Objective::km1;
  require_bounded_weights(graph);
  Rules rules{.parts = balance.parts, .objective = objective, .fixed = std::move(fixed)};
  rules.set_limits(balance.limits_for(graph));
  require_feasible(graph, rules);
  return {.graph = std::move(graph),
          .rules = std::move(rules),
          .track = balance.track + (objective == Objective::cut ? ",objective=cut" : "")};
}

void require_sound_offsets(std::span<const std::uint32_t> offsets, std::size_t pins) {
  if (pins > max_pins)
    throw InputError{ErrorCode::limit_exceeded, formatted("{} pins are past the limit of {}", pins, max_pins)};
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != pins)
    throw InputError{ErrorCode::inconsistent,
                     formatted("offsets must run from 0 to {}, which is the number of pins", pins)};
  if (offsets.size() - 1 > max_edges)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("{} edges are past the limit of {}", offsets.size() - 1, max_edges)};
  if (const auto at = std::ranges::adjacent_find(offsets, std::greater_equal{}); at != offsets.end())
    throw InputError{ErrorCode::inconsistent,
                     formatted("offsets[{}] is {} and the next is {}; they must rise, as every edge needs a pin",
                               at - offsets.begin(), at[0], at[1])};
}

IdLists checked_pins(const HypergraphArrays& arrays) {
  require_sound_offsets(arrays.offsets, arrays.pins.size());
  for (const NodeId& pin : arrays.pins)
    if (pin >= arrays.nodes)
      throw InputError{ErrorCode::out_of_range, formatted("pins[{}] is {}; nodes are 0 to {}",
                                                          &pin - arrays.pins.data(), pin, arrays.nodes - 1)};

  IdLists given{BorrowingVector<std::uint32_t>::borrowing(arrays.offsets),
                BorrowingVector<NodeId>::borrowing(arrays.pins)};
  bool ascend = true;
  for (EdgeId edge = 0; ascend && edge < given.size(); ++edge) {
    const auto pins = given[edge];
    ascend = std::ranges::adjacent_find(pins, std::greater_equal{}) == pins.end();
  }
  if (ascend) return given;

  IdLists sorted;
  for (EdgeId edge = 0; edge < given.size(); ++edge) {
    sorted.ids.insert(sorted.ids.end(), given[edge].begin(), given[edge].end());
    sorted.end_set();
  }
  return sorted;
}

Weights checked_weights(const Array<const Weight>& weights, std::size_t count, std::string_view name) {
  if (weights.size() != count)
    throw InputError{ErrorCode::count_mismatch,
                     formatted("{} has {} weights; it must have {}", name, weights.size(), count)};
  for (const Weight& weight : weights)
    if (weight < 0 || weight > max_weight)
      throw InputError{ErrorCode::out_of_range, formatted("{}[{}] is {}; it must be from 0 to the limit of {}", name,
                                                          &weight - weights.data(), weight, max_weight)};
  return Weights::borrowing(weights);
}

Hypergraph checked_hypergraph(const HypergraphArrays& arrays) {
  if (arrays.nodes < 1 || arrays.nodes > max_nodes)
    throw InputError{ErrorCode::out_of_range,
                     formatted("there are {} nodes; there must be from 1 to the limit of {}", arrays.nodes, max_nodes)};
  if (arrays.node_weights.size() > max_weight_kinds)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("more kinds of weight than the limit of {}", max_weight_kinds)};
  Hypergraph graph{.pins = checked_pins(arrays)};
  graph.incident = graph.pins.transposed(arrays.nodes);
  if (arrays.edge_weights.empty())
    graph.edge_weights.assign(graph.edge_count(), 1);
  else
    graph.edge_weights = checked_weights(arrays.edge_weights, graph.edge_count(), "edge_weights");
  if (arrays.node_weights.empty()) graph.node_weights.assign(arrays.nodes, 1);
  for (WeightKind kind = 0; kind < arrays.node_weights.size(); ++kind)
    (kind == 0 ? graph.node_weights : graph.further_node_weights.emplace_back()) =
        checked_weights(arrays.node_weights[kind], arrays.nodes, formatted("node_weights[{}]", kind));
  return graph;
}

std::vector<PartId> checked_fixed_parts(std::span<const PartId> fixed, NodeId nodes, PartId parts) {
  if (!fixed.empty() && fixed.size() != nodes)
    throw InputError{ErrorCode::count_mismatch,
                     formatted("fixed has {} parts; it must have one for each of the {} nodes", fixed.size(), nodes)};
  for (const PartId& part : fixed)
    if (part >= parts && part != free_node)
      throw InputError{ErrorCode::out_of_range,
                       formatted("fixed[{}] is {}; parts are 0 to {}", &part - fixed.data(), part, parts - 1)};
  if (std::ranges::count(fixed, free_node) == std::ssize(fixed)) return {};
  return {fixed.begin(), fixed.end()};
}

}  // namespace

std::vector<SettingSpec> input_track_keys() {
  std::vector<SettingSpec> keys = rule_keys();
  keys.insert(
      keys.end(),
      {{.key = "fixed", .help = "an hMETIS fix file; a second --input does the same", .names_file = true},
       {.key = "format", .help = "if left out, the file's name or else its content says", .choices = format_keys()},
       {.key = "model",
        .help = "whether a matrix's rows or its columns are the edges; by default its rows",
        .choices = {"row-net", "column-net"}}});
  return keys;
}

Instance load_instance(const Settings& track, std::span<const Path> files, ThreadPool& threads) {
  const Balance balance = balance_of(track);
  const MatrixModel model = is_set_to(track, "model", "column-net") ? MatrixModel::column_net : MatrixModel::row_net;
  const std::optional<Path> fix_file = fix_file_of(track, files);

  Hypergraph graph = read_hypergraph(files[0], stated_format(track, files[0]), model, threads);
  auto fixed = fix_file ? read_fixed_parts(*fix_file, graph.node_count(), balance.parts) : std::vector<PartId>{};
  return checked_instance(std::move(graph), std::move(fixed), balance, track);
}

Instance Partitioning::from_arrays(const Settings& track, const HypergraphArrays& arrays) {
  const Settings keys = track.completed(rule_keys(), "track key");
  const Balance balance = balance_of(keys);
  Hypergraph graph = checked_hypergraph(arrays);
  return checked_instance(std::move(graph), checked_fixed_parts(arrays.fixed, arrays.nodes, balance.parts), balance,
                          keys);
}

}  // namespace seedjudge::hypergraph
