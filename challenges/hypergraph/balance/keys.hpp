#pragma once

#include <functional>
#include <string>
#include <vector>

#include "challenges/hypergraph/instance.hpp"
#include "common/settings.hpp"

// The track keys that say how many parts there are and how heavy each may be.
namespace seedjudge::hypergraph {

std::vector<SettingSpec> balance_keys();

/// The balance constraint that a track asks for. It yields weight limits once the hypergraph is known.
struct Balance {
  PartId parts = 0;
  std::string track;  ///< All the keys, in their canonical form.
  /// The number of kinds of weight that the limits are given for, or 0 if they suit any number.
  WeightKind kinds = 0;
  std::string source;  ///< The key or file that sets `kinds`, for error messages.
  /// The limits of every part, for a kind of weight that has this total.
  std::function<std::vector<WeightLimits>(WeightKind, Weight total)> limits_of;

  /// By kind of weight, and then by part. Throws InputError if the hypergraph has another number of kinds.
  [[nodiscard]] std::vector<WeightLimits> limits_for(const Hypergraph& graph) const;
};

/// Throws InputError.
Balance balance_of(const Settings& track);

}  // namespace seedjudge::hypergraph
