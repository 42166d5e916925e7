#include "challenges/hypergraph/files/partition_file.hpp"

#include <algorithm>

#include "challenges/hypergraph/files/file_lines.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::hypergraph {
namespace {

static_assert(static_cast<PartId>(-1) == free_node);

std::vector<PartId> read_parts(const std::filesystem::path& file, NodeId nodes, std::int64_t least, std::int64_t most) {
  TextReader text{file, '%'};
  std::vector<PartId> parts;
  parts.reserve(std::min<std::size_t>(nodes, text.bytes_left()));
  while (text.next_filled_line()) {
    if (parts.size() == nodes)
      text.fail(ErrorCode::trailing_data, formatted("more lines than the hypergraph's {} nodes", nodes));
    parts.push_back(static_cast<PartId>(text.integer("the node's part", least, most)));
    text.expect_line_end("the node's part; each node has a line of its own");
  }
  if (parts.size() < nodes)
    text.fail(ErrorCode::truncated,
              formatted("the file ends after {} of the hypergraph's {} nodes", parts.size(), nodes));
  return parts;
}

}  // namespace

Partition read_partition(const std::filesystem::path& file, NodeId nodes) {
  return read_parts(file, nodes, 0, free_node - 1);
}

void write_partition(const Partition& partition, const std::filesystem::path& file) {
  OutputFile output{file};
  for (const PartId part : partition) output.write_number(part, '\n');
  output.commit();
}

std::vector<PartId> read_fixed_parts(const std::filesystem::path& file, NodeId nodes, PartId parts) {
  std::vector<PartId> fixed = read_parts(file, nodes, -1, parts - 1);
  if (std::ranges::all_of(fixed, [](PartId part) { return part == free_node; })) return {};
  return fixed;
}

void write_fixed_parts(const std::vector<PartId>& fixed, NodeId nodes, const std::filesystem::path& file) {
  OutputFile output{file};
  for (NodeId node = 0; node < nodes; ++node)
    output.write_number(fixed.empty() ? -1 : static_cast<std::int32_t>(fixed[node]), '\n');
  output.commit();
}

std::vector<std::vector<Weight>> read_part_weights(const std::filesystem::path& file) {
  TextReader text{file, '%'};
  std::vector<std::vector<Weight>> by_kind;
  for (PartId part = 0; text.next_filled_line(); ++part) {
    if (part == max_parts)
      text.fail(ErrorCode::limit_exceeded, formatted("more parts than the limit of {}", max_parts));
    if (!take_weights(text, "a part's limit", by_kind))
      text.fail(ErrorCode::count_mismatch,
                formatted("part {} has another number of limits than part 0, which has {}", part, by_kind.size()));
  }
  if (by_kind.empty())
    text.fail_file(ErrorCode::empty_file, "the file is empty; it needs a line for each part, with its upper limits");
  return by_kind;
}

void write_part_weights(const Rules& rules, WeightKind kinds, Weight WeightLimits::*limit,
                        const std::filesystem::path& file) {
  OutputFile output{file};
  for (PartId part = 0; part < rules.parts; ++part)
    for (WeightKind kind = 0; kind < kinds; ++kind)
      output.write_number(rules.limits(part, kind).*limit, kind + 1 == kinds ? '\n' : ' ');
  output.commit();
}

}  // namespace seedjudge::hypergraph
