#pragma once

#include "challenges/hypergraph/instance.hpp"
#include "common/arithmetic.hpp"
#include "common/decimal.hpp"

// The field's conventions for how heavy a part may be. All are exact, and no limit exceeds the total weight.
namespace seedjudge::hypergraph {

/// ceil(total / parts).
constexpr Weight even_share(Weight total, PartId parts) { return divide_up(total, parts); }

/// KaHyPar's: at most floor((1 + epsilon) * ceil(total / parts)).
WeightLimits epsilon_limits(Weight total, PartId parts, Decimal epsilon);

/// hMETIS's: each of the ceil(log2 parts) levels of bisection may be off by b% of what it splits, so a part weighs
/// total / parts * (1 +- b / 50)^levels, rounded inwards. Needs b < 50, with at most 17 decimals.
WeightLimits ubfactor_limits(Weight total, PartId parts, Decimal b);

/// TIG's, for unit weights: at most ceil(nodes / parts * 1.03) in binary32.
WeightLimits tig_limits(NodeId nodes, PartId parts);

}  // namespace seedjudge::hypergraph
