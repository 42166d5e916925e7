#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/census/graphs/graph.hpp"

// The binary formats of the published n = 9 sweep. A witness file lists coloured graphs, and a residue file the ranks
// of undecided ones. Writing one also writes FILE.sha256, and reading one checks it against any checksum list beside
// it.
namespace seedjudge::census {

enum class FileKind { text, graph6, svg, witnesses, residue };

bool has_sparse6_name(const std::filesystem::path& file);
/// Chooses the format by the `uncompressed_name`. `graph6` includes sparse6. A .bin file holds witnesses, unless its
/// name contains "residue".
FileKind kind_of(const std::filesystem::path& file);

/// The size that all graphs in a binary file share.
struct GraphSize {
  int vertices = 0;
  int edges = 0;

  bool operator==(const GraphSize&) const = default;
};

/// From a name such as e810_n9_k23_r0_residue.bin.
std::optional<GraphSize> size_in_name(const std::filesystem::path& file);

/// Returns the part of a residue file's name that determines how it is read, or an empty string for other files.
std::string residue_tag(const std::filesystem::path& file);

struct WitnessFile {
  GraphSize size;
  std::vector<ColouredGraph> witnesses;
};

/// The readers throw FormatError, and the writers InputError for graphs that the format cannot hold.
WitnessFile read_witness_file(const std::filesystem::path& file);
void write_witness_file(const WitnessFile& contents, const std::filesystem::path& file);
std::vector<Graph> read_residue_file(const std::filesystem::path& file, GraphSize size);
void write_residue_file(std::span<const Graph> graphs, const std::filesystem::path& file);

/// These throw what `write_witness_file` would if the size or count is too large, or if `graph` has a different size.
void require_witnesses_fit(GraphSize size, Word128 count);
void require_size(const Graph& graph, GraphSize size);

}  // namespace seedjudge::census
