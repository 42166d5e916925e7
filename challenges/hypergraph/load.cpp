#include "challenges/hypergraph/load.hpp"

#include <algorithm>
#include <functional>

#include "challenges/hypergraph/balance.hpp"
#include "challenges/hypergraph/feasibility.hpp"
#include "challenges/hypergraph/hmetis_file.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "challenges/hypergraph/metis_file.hpp"
#include "challenges/hypergraph/partition_file.hpp"
#include "common/error.hpp"
#include "common/file_name.hpp"
#include "common/text.hpp"

namespace seedjudge::hypergraph {
namespace {

using Path = std::filesystem::path;

constexpr Decimal default_epsilon{3, 100};

/// The track's convention for part weights, waiting for the total weight.
struct Balance {
  std::string spelling;
  std::function<WeightLimits(Weight total)> limits;
};

Decimal decimal_of(const Settings& track, std::string_view key) {
  if (const auto number = Decimal::parse(track.text(key))) return *number;
  throw InputError{concat(key, " is ", quote(track.text(key)), "; it must be a decimal number, 0 or more, of at most ",
                          Decimal::max_digits, " digits, such as 0.03")};
}

Balance balance_of(const Settings& track, PartId parts) {
  const auto keys = {"epsilon", "ubfactor", "max_part_weight"};
  if (std::ranges::count_if(keys, [&](const char* key) { return track.has(key); }) > 1)
    throw InputError{"give only one of epsilon, ubfactor and max_part_weight"};

  if (track.has("max_part_weight")) {
    const Weight most = track.integer("max_part_weight", 0, max_weight);
    return {concat("max_part_weight=", most),
            [=](Weight total) { return WeightLimits{.most = std::min(total, most)}; }};
  }
  if (track.has("ubfactor")) {
    const Decimal b = decimal_of(track, "ubfactor");
    if (b.numerator / b.denominator >= 50 || b.denominator > 1'000'000)
      throw InputError{concat("ubfactor is ", b.text(), "; it must be below 50, with at most 6 decimals")};
    return {"ubfactor=" + b.text(), [=](Weight total) { return ubfactor_limits(total, parts, b); }};
  }
  const Decimal epsilon = track.has("epsilon") ? decimal_of(track, "epsilon") : default_epsilon;
  return {"epsilon=" + epsilon.text(), [=](Weight total) { return epsilon_limits(total, parts, epsilon); }};
}

std::optional<Path> fix_file_of(const Settings& track, std::span<const Path> files) {
  if (files.empty() || files.size() + (track.has("fixed") ? 1 : 0) > 2)
    throw InputError{"give one hypergraph file and at most one fix file, as a second input or as fixed=FILE"};
  if (track.has("fixed")) return track.text("fixed");
  if (files.size() == 2) return files[1];
  return std::nullopt;
}

bool is_set_to(const Settings& track, std::string_view key, std::string_view value) {
  return track.has(key) && track.text(key) == value;
}

}  // namespace

std::vector<SettingSpec> input_track_keys() {
  return {
      {"parts", "", concat("the number of parts k, from 1 to ", max_parts, "; required")},
      {"epsilon", "",
       concat("a part weighs at most (1 + epsilon) * ceil(total / k); ", default_epsilon.text(),
              " unless another limit is given")},
      {"ubfactor", "", "hMETIS's UBfactor, an upper and a lower limit, in place of epsilon"},
      {"max_part_weight", "", "the upper limit itself, in place of epsilon"},
      {.key = "objective", .fallback = "km1", .help = "what to minimise", .choices = {"km1", "cut"}},
      {.key = "fixed", .help = "an hMETIS fix file; a second --input does the same", .names_file = true},
      {.key = "format",
       .help = "if left out, .graph and .metis files are METIS graphs",
       .choices = {"hmetis", "metis"}},
  };
}

bool has_metis_name(const Path& file) {
  const std::string extension = unpacked_extension(file);
  return extension == ".graph" || extension == ".metis";
}

Instance load_instance(const Settings& track, std::span<const Path> files) {
  if (!track.has("parts")) throw InputError{"the track must give the number of parts, as in --track parts=8"};
  const auto parts = static_cast<PartId>(track.integer("parts", 1, max_parts));
  const Balance balance = balance_of(track, parts);
  const Objective objective = is_set_to(track, "objective", "cut") ? Objective::cut : Objective::km1;
  const std::optional<Path> fix_file = fix_file_of(track, files);
  const bool is_metis = track.has("format") ? is_set_to(track, "format", "metis") : has_metis_name(files[0]);

  Hypergraph graph = is_metis ? read_metis(files[0]) : read_hmetis(files[0]);
  require_bounded_weights(graph);
  const WeightLimits limits = balance.limits(graph.total_node_weight());
  Rules rules{.parts = parts, .min_part_weight = limits.least, .max_part_weight = limits.most, .objective = objective};
  if (fix_file) rules.fixed = read_fixed_parts(*fix_file, graph.node_count(), parts);
  require_feasible(graph, rules);
  return {.graph = std::move(graph),
          .rules = std::move(rules),
          .track = concat("parts=", parts, ',', balance.spelling, objective == Objective::cut ? ",objective=cut" : "")};
}

}  // namespace seedjudge::hypergraph
