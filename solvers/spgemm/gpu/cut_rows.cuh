#pragma once

#include "solvers/sparse/branches.hpp"
#include "solvers/sparse/offsets.hpp"
#include "solvers/spgemm/gpu/tiles.cuh"

// A row with more products than a tile holds is split by column into pieces of one tile each.
namespace seedjudge::spgemm {

/// One column may have a product from every factor, so a cut can miss its target by that many. Extra slack shortens the
/// search.
__device__ inline Index slack_of(const HeavyRow& row) { return max(row.factors.size(), tile_products / 16); }
__device__ inline Index piece_size(const HeavyRow& row) { return tile_products - slack_of(row); }

struct CutRow : HeavyRow {
  Index first_piece;
};

struct Piece {
  Index row;
  Index first_of_row;
  Extent columns;
};

struct PieceTiles {
  static constexpr bool are_pieces = true;

  const Piece* pieces;
  Index* offsets;  ///< Holds each piece's length until the prefix sum.

  [[nodiscard]] __device__ TileView view(Index /*cols*/) const {
    return {1, pieces[blockIdx.x].row, pieces[blockIdx.x].columns};
  }
  __device__ void set_length(Index row, Index length, Index* lengths) const {
    offsets[blockIdx.x] = length;
    atomicAdd(&lengths[row], length);
  }
  [[nodiscard]] __device__ Extent target(Extent row) const {
    const Index shift = row.begin - offsets[pieces[blockIdx.x].first_of_row];
    return {offsets[blockIdx.x] + shift, offsets[blockIdx.x + 1] + shift};
  }
};

/// Finds a column that has from `aim` to less than `aim` + slack products before it. The search alternates between
/// interpolation, which assumes that the products are spread evenly, and bisection.
__device__ inline Index find_cut(const HeavyRow& row, Index aim, const Index* a_columns, const Pattern& b) {
  Extent columns = row.columns;
  Extent before{0, row.products};
  // Each lane remembers the undecided range of its first factor, which shortens most steps if there are few factors.
  const Index first = row.factors.begin + Warp::rank();
  const Extent whole = first < row.factors.end ? b.row(a_columns[first]) : Extent{};
  Extent undecided = whole;
  for (bool guesses = true; before.end >= aim + slack_of(row); guesses = !guesses) {
    const Index guess = std::uint64_t{columns.size()} * (aim + slack_of(row) / 2 - before.begin) / before.size();
    const Index cut = columns.begin + (guesses ? min(max(guess, 1U), columns.size() - 1) : columns.size() / 2);
    const Index split = undecided.begin + b.count_before(undecided, cut);
    Index count = split - whole.begin;
    for (Index at = first + warp_size; at < row.factors.end; at += warp_size)
      count += b.count_before(b.row(a_columns[at]), cut);
    count = warp_total(count);
    if (count < aim)
      columns.begin = cut, before.begin = count, undecided.begin = split;
    else
      columns.end = cut, before.end = count, undecided.end = split;
  }
  return columns.end;
}

/// A warp for each piece. The rows are in order of their first pieces.
__global__ void cut_rows(const CutRow* rows, Index row_count, const Index* a_columns, Pattern b, Piece* pieces,
                         Index piece_count) {
  const Index piece = Warp::in_grid();
  if (piece >= piece_count) return;
  const CutRow row = rows[first_where(row_count, [&](Index i) { return rows[i].first_piece > piece; }) - 1];
  const Index aim = (piece - row.first_piece) * piece_size(row);
  const Index cut = aim > 0 ? find_cut(row, aim, a_columns, b) : row.columns.begin;
  if (Warp::rank() > 0) return;
  pieces[piece].row = row.row;
  pieces[piece].first_of_row = row.first_piece;
  pieces[piece].columns.begin = cut;
  if (aim > 0) pieces[piece - 1].columns.end = cut;
  if (row.products - aim <= piece_size(row)) pieces[piece].columns.end = row.columns.end;
}

class CutRows {
 public:
  explicit CutRows(Index piece_count) : pieces_(piece_count), offsets_(piece_count + 1) {}

  /// Adds each row's length to `lengths`.
  void count(const Pattern& a, const Pattern& b, const CutRow* rows, Index row_count, Index* lengths,
             cudaStream_t stream) const {
    launch(cut_rows, warp_for_each(size()).on(stream), rows, row_count, a.columns, b, pieces_.data(), size());
    launch(count_tiles<PieceTiles>, Grid{size(), tile_threads}.on(stream), a, b, tiles(), lengths);
  }

  template <class T>
  void fill(const Operands<T>& c, Branches& branches) const {
    counts_to_offsets(offsets_);
    launch(fill_tiles<T, PieceTiles>, Grid{size(), tile_threads}.on(branches.next()), c, tiles());
  }

 private:
  [[nodiscard]] Index size() const { return pieces_.size(); }
  [[nodiscard]] PieceTiles tiles() const { return {pieces_.data(), offsets_.data()}; }

  gpu::Buffer<Piece> pieces_;
  gpu::Buffer<Index> offsets_;
};

}  // namespace seedjudge::spgemm
