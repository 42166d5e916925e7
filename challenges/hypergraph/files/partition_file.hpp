#pragma once

#include <filesystem>

#include "challenges/hypergraph/instance.hpp"

// Files with a line per node or per part. The readers throw InputError.
namespace seedjudge::hypergraph {

/// The caller must check that the part numbers are in range.
Partition read_partition(const std::filesystem::path& file, NodeId nodes);
void write_partition(const Partition& partition, const std::filesystem::path& file);

/// Reads an hMETIS fix file, in which -1 is a free node, in the form of `Rules::fixed`.
std::vector<PartId> read_fixed_parts(const std::filesystem::path& file, NodeId nodes, PartId parts);
void write_fixed_parts(const std::vector<PartId>& fixed, NodeId nodes, const std::filesystem::path& file);

/// Reads a line for each part, with a number for each kind of weight. The result is by kind, and then by part.
std::vector<std::vector<Weight>> read_part_weights(const std::filesystem::path& file);
/// Writes the parts' upper or lower limits in that form.
void write_part_weights(const Rules& rules, WeightKind kinds, Weight WeightLimits::*limit,
                        const std::filesystem::path& file);

}  // namespace seedjudge::hypergraph
