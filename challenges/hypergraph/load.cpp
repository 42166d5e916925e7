#include "challenges/hypergraph/load.hpp"

#include "challenges/hypergraph/balance/keys.hpp"
#include "challenges/hypergraph/feasibility.hpp"
#include "challenges/hypergraph/files/formats.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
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

}  // namespace

std::vector<SettingSpec> input_track_keys() {
  std::vector<SettingSpec> keys = balance_keys();
  keys.insert(
      keys.end(),
      {{.key = "objective", .fallback = "km1", .help = "what to minimise", .choices = {"km1", "cut"}},
       {.key = "fixed", .help = "an hMETIS fix file; a second --input does the same", .names_file = true},
       {.key = "format", .help = "if left out, the file's name or else its content says", .choices = format_keys()},
       {.key = "model",
        .help = "whether a matrix's rows or its columns are the edges; by default its rows",
        .choices = {"row-net", "column-net"}}});
  return keys;
}

Instance load_instance(const Settings& track, std::span<const Path> files, ThreadPool& threads) {
  const Balance balance = balance_of(track);
  const Objective objective = is_set_to(track, "objective", "cut") ? Objective::cut : Objective::km1;
  const MatrixModel model = is_set_to(track, "model", "column-net") ? MatrixModel::column_net : MatrixModel::row_net;
  const std::optional<Path> fix_file = fix_file_of(track, files);

  Hypergraph graph = read_hypergraph(files[0], stated_format(track, files[0]), model, threads);
  require_bounded_weights(graph);
  Rules rules{.parts = balance.parts, .objective = objective};
  rules.set_limits(balance.limits_for(graph));
  if (fix_file) rules.fixed = read_fixed_parts(*fix_file, graph.node_count(), rules.parts);
  require_feasible(graph, rules);
  return {.graph = std::move(graph),
          .rules = std::move(rules),
          .track = balance.spelling + (objective == Objective::cut ? ",objective=cut" : "")};
}

}  // namespace seedjudge::hypergraph
