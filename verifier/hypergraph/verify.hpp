#pragma once

#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "challenges/verdict.hpp"

namespace seedjudge::hypergraph {

struct Costs {
  Weight km1 = 0;
  Weight cut = 0;
};

/// Needs a part below `parts` for every node. Takes time linear in the pins, and memory linear in the parts.
Costs costs_of(const Hypergraph& graph, std::span<const PartId> part_of, PartId parts);

/// TIG's score: the share of the baseline's km1 that was saved, within +-10, in millionths.
std::int64_t tig_quality(Weight km1, Weight baseline);

/// Takes any list of numbers. A rejection counts nodes and kinds of weight from 1 and parts from 0, as the files do,
/// and still has metrics if every node is in a part that exists.
Verdict verify_partition(const Instance& instance, std::span<const PartId> part_of);

}  // namespace seedjudge::hypergraph
