#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "challenges/census/graph.hpp"

// The binary files of the published n = 9 sweep. Each is written with its SHA-256 beside it in FILE.sha256, and is
// checked on reading against that list and against SHA256SUMS in its folder, where they name it.
namespace seedjudge::census {

enum class FileKind { text, graph6, svg, witnesses, residue };

/// By the name's ending, whatever its case and before any .gz. A .bin file is of witnesses unless it says "residue".
FileKind kind_of(const std::filesystem::path& file);

/// What every graph of a binary file has.
struct GraphSize {
  int vertices = 0;
  int edges = 0;

  bool operator==(const GraphSize&) const = default;
};

/// From a name such as e810_n9_k23_r0_residue.bin.
std::optional<GraphSize> size_in_name(const std::filesystem::path& file);

struct WitnessFile {
  GraphSize size;
  std::vector<ColouredGraph> witnesses;
};

/// The readers throw FormatError, and the writers InputError for graphs that the format cannot hold.
WitnessFile read_witness_file(const std::filesystem::path& file);
void write_witness_file(const WitnessFile& contents, const std::filesystem::path& file);
std::vector<Graph> read_residue_file(const std::filesystem::path& file, GraphSize size);
void write_residue_file(std::span<const Graph> graphs, const std::filesystem::path& file);

/// Throws what `write_witness_file` would for so many witnesses of this size.
void require_witnesses_fit(GraphSize size, Word128 count);

/// Says whether the `sha256sum`-style list names the file. Throws FormatError if it does so with another hash.
bool check_against_list(const std::filesystem::path& file, const std::filesystem::path& list);

}  // namespace seedjudge::census
