#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/census/graphs/graph.hpp"

// The binary files of the published n = 9 sweep. Each is written with its SHA-256 beside it in FILE.sha256, and is
// checked on reading against the lists near it.
namespace seedjudge::census {

enum class FileKind { text, graph6, svg, witnesses, residue };

bool has_sparse6_name(const std::filesystem::path& file);
/// By the `uncompressed_name`; graph6 stands for sparse6 too. A .bin file is of witnesses unless it says "residue".
FileKind kind_of(const std::filesystem::path& file);

/// What every graph of a binary file has.
struct GraphSize {
  int vertices = 0;
  int edges = 0;

  bool operator==(const GraphSize&) const = default;
};

/// From a name such as e810_n9_k23_r0_residue.bin.
std::optional<GraphSize> size_in_name(const std::filesystem::path& file);

/// What a residue file's name says, in short. It is empty for other files.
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

/// These throw what `write_witness_file` would for so many witnesses of this size, or for this one among them.
void require_witnesses_fit(GraphSize size, Word128 count);
void require_size(const Graph& graph, GraphSize size);

}  // namespace seedjudge::census
