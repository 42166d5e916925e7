#include "challenges/hypergraph/balance/keys.hpp"

#include <algorithm>

#include "challenges/hypergraph/balance/limits.hpp"
#include "challenges/hypergraph/files/partition_file.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr Decimal default_epsilon{.digits = 3, .places = 2};

/// Splits a list at its colons. Empty items are kept, so that the number parser reports them.
std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  for (std::size_t colon = 0; colon != std::string_view::npos; list.remove_prefix(colon + 1)) {
    colon = list.find(':');
    items.push_back(trim(list.substr(0, colon)));
  }
  return items;
}

/// `allowed` describes the condition `is_allowed` for the error message.
std::vector<Decimal> numbers_of(const Settings& track, std::string_view key, std::string_view allowed,
                                bool (*is_allowed)(Decimal)) {
  std::vector<Decimal> numbers;
  const auto items = items_of(track.text(key));
  for (const std::string_view item : items) {
    const auto number = Decimal::parse(item);
    if (!number || !is_allowed(*number))
      throw InputError{
          ErrorCode::bad_value,
          formatted("{}{}{}; it must be {}{}", key, items.size() > 1 ? " holds " : " is ", quote(item), allowed,
                    number ? "" : formatted(", as a decimal number of at most {} digits", Decimal::max_digits))};
    numbers.push_back(*number);
  }
  return numbers;
}

std::string assignment_of(std::string_view key, std::span<const Decimal> numbers) {
  std::string text{key};
  for (const Decimal& number : numbers) text += (&number == numbers.data() ? '=' : ':') + number.text();
  return text;
}

/// Reads the number of parts. The key `parts` is optional if the key or file `list` has `listed` entries, one for each
/// part.
PartId parts_of(const Settings& track, std::size_t listed = 0, std::string_view list = "") {
  if (listed > max_parts)
    throw InputError{ErrorCode::limit_exceeded, formatted("{} lists more parts than the limit of {}", list, max_parts)};
  if (track.has("parts") && track.text("parts") == "fewest") return std::max<PartId>(1, listed);
  if (!track.has("parts")) {
    if (listed == 0)
      throw InputError{ErrorCode::missing_setting, "the track must give the number of parts, as in --track parts=8"};
    return static_cast<PartId>(listed);
  }
  const auto parts = static_cast<PartId>(track.integer("parts", 1, max_parts));
  if (listed != 0 && listed != parts)
    throw InputError{ErrorCode::dimension_mismatch,
                     formatted("parts is {}, but the number of parts that {} lists is {}", parts, list, listed)};
  return parts;
}

/// Builds the balance for a key that has one number for all kinds of weight, or one for each. `rule` computes the
/// limits of all parts from a total weight and that number.
template <class Rule>
Balance by_numbers(PartId parts, std::string_view key, const std::vector<Decimal>& numbers, const Rule& rule) {
  const bool is_list = numbers.size() > 1;
  return {.parts = parts,
          .track = formatted("parts={},{}", parts, assignment_of(key, numbers)),
          .kinds = static_cast<WeightKind>(is_list ? numbers.size() : 0),
          .source = std::string{key},
          .limits_of = [=](WeightKind kind, Weight total) { return rule(total, numbers[is_list ? kind : 0]); }};
}

Balance alike_parts(PartId parts, std::string_view key, const std::vector<Decimal>& numbers,
                    WeightLimits (*rule)(Weight, PartId, Decimal)) {
  return by_numbers(parts, key, numbers,
                    [=](Weight total, Decimal number) { return std::vector(parts, rule(total, parts, number)); });
}

std::vector<Decimal> epsilons_of(const Settings& track) {
  if (!track.has("epsilon")) return {default_epsilon};
  return numbers_of(track, "epsilon", "0 or more", [](Decimal) { return true; });
}

Balance by_shares(const Settings& track) {
  const auto shares = numbers_of(track, "shares", "above 0", [](Decimal share) { return share.digits > 0; });
  Balance balance = by_numbers(parts_of(track, shares.size(), "shares"), "epsilon", epsilons_of(track),
                               [=](Weight total, Decimal epsilon) { return share_limits(total, shares, epsilon); });
  balance.track += ',' + assignment_of("shares", shares);
  return balance;
}

Balance by_file(const Settings& track) {
  const std::string& file = track.text("max_part_weights");
  const auto by_kind = read_part_weights(file);
  const PartId parts = parts_of(track, by_kind[0].size(), file + ", with a line for each,");
  // The file's name is left out, so that a copy of it gives the same track.
  return {.parts = parts,
          .track = formatted("parts={},max_part_weights=FILE", parts),
          .kinds = static_cast<WeightKind>(by_kind.size()),
          .source = file,
          .limits_of = [=](WeightKind kind, Weight total) {
            std::vector<WeightLimits> limits;
            for (const Weight most : by_kind[kind]) limits.push_back({.most = std::min(total, most)});
            return limits;
          }};
}

void require_one_convention(const Settings& track) {
  std::string_view given;
  for (const std::string_view key : {"epsilon", "ubfactor", "ispd98_ubfactor", "max_part_weight", "max_part_weights"}) {
    if (!track.has(key)) continue;
    if (!given.empty())
      throw InputError{ErrorCode::conflicting_options, formatted("give only one of {} and {}", given, key)};
    if (key != "epsilon" && track.has("shares"))
      throw InputError{ErrorCode::conflicting_options, formatted("shares goes with epsilon, not with {}", key)};
    given = key;
  }
}

}  // namespace

std::vector<SettingSpec> balance_keys() {
  return {
      {"parts", "", formatted("the number of parts k, from 1 to {}; required unless a list gives it", max_parts)},
      {"epsilon", "",
       formatted("a part weighs at most (1 + epsilon) * ceil(total / k); {} unless another limit is given",
                 default_epsilon.text())},
      {"shares", "", "the parts' relative sizes, such as 3:1:1, to which epsilon applies"},
      {"ubfactor", "", "hMETIS's UBfactor, an upper and a lower limit, in place of epsilon"},
      {"ispd98_ubfactor", "", "the ISPD98 leaderboard's b: a part has (100/k - b)% to (100/k + b)% of the total"},
      {"max_part_weight", "", "the upper limit itself, in place of epsilon"},
      {.key = "max_part_weights",
       .help = "a file with a line for each part: its upper limit for each kind of weight",
       .names_file = true},
  };
}

std::vector<WeightLimits> Balance::limits_for(const Hypergraph& graph) const {
  if (kinds != 0 && kinds != graph.weight_kinds())
    throw InputError{ErrorCode::dimension_mismatch,
                     formatted("{} has limits for {}{} of weight, but the nodes have {}", source, kinds,
                               kinds == 1 ? " kind" : " kinds", graph.weight_kinds())};
  std::vector<WeightLimits> all;
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind)
    std::ranges::copy(limits_of(kind, graph.total_node_weight(kind)), std::back_inserter(all));
  return all;
}

Balance balance_of(const Settings& track) {
  require_one_convention(track);
  if (track.has("max_part_weights")) return by_file(track);
  if (track.has("shares")) return by_shares(track);

  const PartId parts = parts_of(track);
  if (const char* key = "max_part_weight"; track.has(key)) {
    const auto is_weight = [](Decimal most) { return most.places == 0 && most.digits <= max_weight; };
    const auto as_given = [](Weight total, PartId, Decimal most) {
      return WeightLimits{.most = std::min(total, static_cast<Weight>(most.digits))};
    };
    const std::string allowed = formatted("a whole number from 0 to the limit of {}", max_weight);
    return alike_parts(parts, key, numbers_of(track, key, allowed, is_weight), as_given);
  }
  if (const char* key = "ubfactor"; track.has(key)) {
    const auto b = numbers_of(track, key, "below 50", [](Decimal percent) { return percent.times(1) < 50; });
    return alike_parts(parts, key, b, ubfactor_limits);
  }
  if (const char* key = "ispd98_ubfactor"; track.has(key)) {
    const auto b = numbers_of(track, key, "below 100", [](Decimal percent) { return percent.times(1) < 100; });
    return alike_parts(parts, key, b, ispd98_limits);
  }
  return alike_parts(parts, "epsilon", epsilons_of(track), epsilon_limits);
}

}  // namespace seedjudge::hypergraph
