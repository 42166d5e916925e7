#pragma once

#include "challenges/hypergraph/hypergraph.hpp"
#include "common/system/threads.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::hypergraph {

enum class MatrixModel {
  row_net,     ///< The columns are the nodes, and each row that has an entry is an edge.
  column_net,  ///< The other way round.
};

/// Reads a Matrix Market file as a hypergraph with weights of 1. The pins are a coordinate file's stored entries, even
/// if they are zero, or an array's non-zero values. `text` must not pass over comments. Throws InputError.
Hypergraph read_matrix(const TextReader& text, MatrixModel model, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
