#include "challenges/hypergraph/files/formats.hpp"

#include <algorithm>

#include "challenges/hypergraph/files/file_lines.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "challenges/sparse/files/market_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

IdLists columns_of_each_row(const sparse::Matrix& matrix) {
  IdLists rows;
  for (sparse::Index row = 0; row < matrix.rows; ++row) {
    if (matrix.layout == sparse::Layout::dense) {
      const double* values = matrix.values_as<double>() + std::size_t{row} * matrix.cols;
      for (sparse::Index column = 0; column < matrix.cols; ++column)
        if (values[column] != 0) rows.ids.push_back(column);
    } else {
      const sparse::Index* columns = matrix.columns.data();
      rows.ids.insert(rows.ids.end(), columns + matrix.row_index[row], columns + matrix.row_index[row + 1]);
    }
    rows.end_list();
  }
  return rows;
}

}  // namespace

Hypergraph read_matrix(const TextReader& text, MatrixModel model, ThreadPool& threads) {
  const sparse::Matrix matrix = sparse::read_market(text, sparse::Precision::f64, threads);
  const bool rows_are_edges = model == MatrixModel::row_net;
  const NodeId nodes = rows_are_edges ? matrix.cols : matrix.rows;
  if (nodes < 1 || nodes > max_nodes)
    text.fail_file(ErrorCode::out_of_range,
                   formatted("the matrix has {}{}, which are the nodes; there must be from 1 to the limit of {}", nodes,
                             rows_are_edges ? " columns" : " rows", max_nodes));
  if (const std::size_t edges = rows_are_edges ? matrix.rows : matrix.cols; edges > max_edges)
    text.fail_file(ErrorCode::limit_exceeded,
                   formatted("the matrix gives {} edges, past the limit of {}", edges, max_edges));
  if (matrix.entries > max_pins)
    text.fail_file(ErrorCode::limit_exceeded, formatted("the matrix has more entries than the limit of {}", max_pins));

  IdLists pins = columns_of_each_row(matrix);
  if (!rows_are_edges) pins = pins.transposed(matrix.cols);
  // Drop the empty lists, each of which shows as a repeated offset.
  pins.offsets.resize(std::unique(pins.offsets.begin(), pins.offsets.end()) - pins.offsets.begin());
  require_memory_for_nodes(nodes);
  return Hypergraph::unweighted(std::move(pins), nodes);
}

}  // namespace seedjudge::hypergraph
