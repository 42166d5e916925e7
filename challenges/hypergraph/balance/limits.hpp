#pragma once

#include <span>
#include <vector>

#include "challenges/hypergraph/instance.hpp"
#include "common/system/compiler.hpp"
#include "common/text/numbers.hpp"

// The field's conventions for how heavy a part may be. All are exact, and no limit exceeds the total weight.
namespace seedjudge::hypergraph {

/// ceil(total / parts).
constexpr Weight even_share(Weight total, PartId parts) { return divide_up(total, parts); }

/// KaHyPar's: at most floor((1 + epsilon) * ceil(total / parts)).
WeightLimits epsilon_limits(Weight total, PartId parts, Decimal epsilon);

/// The same for parts of unequal sizes: at most floor((1 + epsilon) * ceil(total * share / sum of the shares)).
std::vector<WeightLimits> share_limits(Weight total, std::span<const Decimal> shares, Decimal epsilon);

/// hMETIS's: each of the ceil(log2 parts) levels of bisection may be off by b% of what it splits, so a part weighs
/// total / parts * (1 +- b / 50)^levels, rounded inwards. Needs b < 50.
WeightLimits ubfactor_limits(Weight total, PartId parts, Decimal b);

/// The ISPD98 leaderboard's: a part has (100 / parts +- b)% of the total, rounded inwards.
WeightLimits ispd98_limits(Weight total, PartId parts, Decimal b);

/// TIG's, for unit weights: at most ceil(nodes / parts * 1.03) in binary32.
WeightLimits tig_limits(NodeId nodes, PartId parts);

}  // namespace seedjudge::hypergraph
