#pragma once

#include "challenges/sparse/matrix.hpp"
#include "common/random.hpp"

// The definition of the seeded matrices, which the CPU and the GPU share. It uses integers only, and every random
// number is a function of the element that it decides. A family's `visit` emits a row's columns, ascending.
namespace seedjudge::sparse {

/// r(stream, a, b) = m(m(m(m(seed) ^ stream) ^ a) ^ b), where m is `mix64`.
class Draws {
 public:
  enum class Stream : std::uint64_t { values = 0, positions = 1, lengths = 2, links = 3, hubs = 4 };

  SEEDJUDGE_HOST_DEVICE Draws(std::uint64_t seed, Stream stream, std::uint64_t a)
      : state_{mix64(mix64(mix64(seed) ^ static_cast<std::uint64_t>(stream)) ^ a)} {}

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index pick(std::uint64_t b, Index bound) const {
    return scale_below(static_cast<std::uint32_t>(mix64(state_ ^ b) >> 32), bound);
  }

 private:
  std::uint64_t state_;
};

/// Values are integers in [least, least + count).
struct ValueRange {
  Index least;
  Index count;
};

/// A row's few random columns, ascending and without repeats.
class FewColumns {
 public:
  static constexpr Index capacity = 16;

  SEEDJUDGE_HOST_DEVICE void insert(Index column) {
    Index place = 0;
    for (Index i = 0; i < size_; ++i) place += columns_[i] < column ? 1 : 0;
    if (place < size_ && columns_[place] == column) return;
    for (Index i = size_++; i > place; --i) columns_[i] = columns_[i - 1];
    columns_[place] = column;
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE const Index* begin() const { return columns_; }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE const Index* end() const { return columns_ + size_; }

 private:
  Index columns_[capacity]{};
  Index size_ = 0;
};

struct UniformRows {
  std::uint64_t seed;
  Index cols;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    const Draws draws{seed, Draws::Stream::positions, row};
    FewColumns columns;
    for (Index t = 0; t < FewColumns::capacity; ++t) columns.insert(draws.pick(t, cols));
    for (const Index column : columns) emit(column);
  }
};

struct StencilRows {
  Index side;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    const auto first = [](Index at) { return at > 0 ? at - 1 : at; };
    const Index x0 = row % side;
    const Index y0 = row / side % side;
    const Index z0 = row / side / side;
    for (Index z = first(z0); z <= z0 + 1 && z < side; ++z)
      for (Index y = first(y0); y <= y0 + 1 && y < side; ++y)
        for (Index x = first(x0); x <= x0 + 1 && x < side; ++x) emit((z * side + y) * side + x);
  }
};

struct FemRows {
  static constexpr Index rows_per_node = 4;

  std::uint64_t seed;
  Index nodes;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    constexpr int stride = 8;
    constexpr int reach = 60;
    const auto node = static_cast<int>(row / rows_per_node);
    const auto count = static_cast<int>(nodes);
    const Draws draws{seed, Draws::Stream::positions, static_cast<Index>(node)};
    FewColumns links;
    links.insert(node);
    for (int t = 0; t < 2 * reach / stride; ++t) {
      const int step = stride * t - reach + static_cast<int>(draws.pick(t, stride));
      links.insert(((node + step + (step >= 0 ? 1 : 0)) % count + count) % count);
    }
    for (const Index link : links)
      for (Index i = 0; i < rows_per_node; ++i) emit(link * rows_per_node + i);
  }
};

/// Spreads `count` entries over the `width` columns from `first` on, with one random entry in each of `count` equal
/// intervals.
struct StratifiedColumns {
  Draws draws;
  Index first;
  Index width;
  Index count;  ///< At most `width`.

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index start_of(std::uint64_t stretch) const {
    return first + static_cast<Index>(stretch * width / count);
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index stretch_of(Index column) const {
    return static_cast<Index>((std::uint64_t{column - first + 1} * count - 1) / width);
  }
  SEEDJUDGE_HOST_DEVICE Index operator[](Index stretch) const {
    const Index start = start_of(stretch);
    return start + draws.pick(stretch, start_of(stretch + 1) - start);
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE bool holds(Index column) const {
    return count > 0 && (*this)[stretch_of(column)] == column;
  }

  /// Emits the same columns as operator[] would, with half as many divisions.
  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Emit emit) const {
    for (Index stretch = 0, start = first; stretch < count; ++stretch) {
      const Index end = start_of(stretch + 1);
      emit(start + draws.pick(stretch, end - start));
      start = end;
    }
  }
};

struct RandomRows {
  std::uint64_t seed;
  Index cols;
  std::uint64_t mean_length;  ///< A fixed-point number with 32 fraction bits.

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    const std::uint64_t length = (mean_length + Draws{seed, Draws::Stream::lengths, row}.pick(0, ~Index{0})) >> 32;
    StratifiedColumns{{seed, Draws::Stream::positions, row}, 0, cols, static_cast<Index>(length)}.visit(emit);
  }
};

struct RmatEdges {
  static constexpr Index per_row = 16;

  std::uint64_t seed;
  Index scale;

  [[nodiscard]] std::size_t count() const { return std::size_t{per_row} << scale; }

  /// Returns an edge's row in the high 32 bits, and its column in the low 32 bits.
  SEEDJUDGE_HOST_DEVICE std::uint64_t operator()(std::size_t edge) const {
    // The chance of each quarter, in percent. The lower right has the rest.
    constexpr Index upper_left = 57;
    constexpr Index upper_right = 19;
    constexpr Index lower_left = 19;
    const Draws draws{seed, Draws::Stream::positions, edge};
    std::uint64_t position = 0;
    for (Index level = 0; level < scale; ++level) {
      const Index percent = draws.pick(level, 100);
      const bool lower = percent >= upper_left + upper_right;
      const bool right = percent >= (lower ? upper_left + upper_right + lower_left : upper_left);
      position = position << 1 | std::uint64_t{lower} << 32 | std::uint64_t{right};
    }
    return position;
  }
};

/// Reads rows from a sorted list of edges, skipping duplicates.
struct EdgeRows {
  const std::uint64_t* edges;
  std::size_t count;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    std::size_t at = 0;
    for (std::size_t end = count; at < end;) {
      const std::size_t middle = (at + end) / 2;
      if (edges[middle] >> 32 < row)
        at = middle + 1;
      else
        end = middle;
    }
    for (; at < count && edges[at] >> 32 == row; ++at)
      if (at == 0 || edges[at] != edges[at - 1]) emit(static_cast<Index>(edges[at]));
  }
};

template <class Rows>
SEEDJUDGE_HOST_DEVICE Index length_of(const Rows& rows, Index row) {
  Index length = 0;
  rows.visit(row, [&](Index /*column*/) { ++length; });
  return length;
}

/// The values of one row.
struct RowValues {
  SEEDJUDGE_HOST_DEVICE RowValues(std::uint64_t seed, ValueRange of, Index row)
      : draws{seed, Draws::Stream::values, row}, range{of} {}
  SEEDJUDGE_HOST_DEVICE float operator()(Index column) const {
    return static_cast<float>(range.least + draws.pick(column, range.count));
  }

  Draws draws;
  ValueRange range;
};

template <class Rows>
SEEDJUDGE_HOST_DEVICE void fill_row(const Rows& rows, Index row, RowValues value_at, Index* columns, float* values) {
  rows.visit(row, [&](Index column) {
    *columns++ = column;
    *values++ = value_at(column);
  });
}

}  // namespace seedjudge::sparse
