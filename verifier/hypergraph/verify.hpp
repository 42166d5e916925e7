#pragma once

#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "challenges/verdict.hpp"

namespace seedjudge::hypergraph {

struct Costs {
  Weight km1 = 0;
  Weight cut = 0;
};

/// Every node's part must be less than `parts`. Time is linear in the number of pins, and memory in the number of
/// parts.
Costs costs_of(const Hypergraph& graph, std::span<const PartId> part_of, PartId parts);

/// TIG's score: the relative improvement on the baseline's km1, clamped to [-10, 10], in millionths.
std::int64_t tig_quality(Weight km1, Weight baseline);

/// `part_of` is untrusted, and may have any length and values. A rejection numbers nodes and kinds of weight from 1 and
/// parts from 0, as the files do. A rejected partition still gets metrics if every node is in a part that exists.
Verdict verify_partition(const Instance& instance, std::span<const PartId> part_of);

}  // namespace seedjudge::hypergraph
