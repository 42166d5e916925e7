#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/system/threads.hpp"
#include "common/text_reader.hpp"

// The file formats of hypergraphs, and how to tell which of them a file has.
namespace seedjudge::hypergraph {

enum class MatrixModel {
  row_net,     ///< The columns are the nodes, and each row that has an entry is an edge.
  column_net,  ///< The rows are the nodes, and each column that has an entry is an edge.
};

enum class Format { hmetis, metis, patoh, mtx };

/// The values of the track key `format`, in the order of the enum.
std::vector<std::string> format_keys();
/// Describes a format for messages, as in "a METIS graph".
std::string_view title_of(Format format);

/// Returns the format that the file's extension implies, if any.
std::optional<Format> format_by_name(const std::filesystem::path& file);

/// If no format is stated, the file must fit exactly one. Throws InputError, which names the format that the file
/// seems to have if that is another.
Hypergraph read_hypergraph(const std::filesystem::path& file, std::optional<Format> stated, MatrixModel model,
                           ThreadPool& threads);

/// Throws InputError. Memory for edges grows as they are read, and is not reserved from the header's counts.
Hypergraph read_hmetis(const TextReader& text);

/// Writes edge or node weights only if one of them is not 1, or a node has several.
void write_hmetis(const Hypergraph& graph, const std::filesystem::path& file);

/// Reads a METIS graph as a hypergraph whose edges have two pins, in ascending order of their pins. Throws InputError,
/// also if the graph is not symmetric.
Hypergraph read_metis(const TextReader& text);

/// Whether the text would be a METIS graph if that format counted nodes from 0.
bool counts_from_zero_as_metis(const TextReader& text);

/// Whether it would be a METIS graph if each neighbour that is listed twice counted once.
bool is_metis_without_repeats(const TextReader& text);

/// Reads a hypergraph in PaToH's format, which calls nodes cells and edges nets. Throws InputError.
Hypergraph read_patoh(TextReader text);

/// Reads a Matrix Market file as a hypergraph with weights of 1. The pins are a coordinate file's stored entries, even
/// if they are zero, or an array's non-zero values. `text` must not skip comments, because the banner looks like one.
/// Throws InputError.
Hypergraph read_matrix(const TextReader& text, MatrixModel model, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
