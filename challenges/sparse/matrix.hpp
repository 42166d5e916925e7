#pragma once

#include <cstdint>
#include <string_view>

#include "common/system/compiler.hpp"
#include "common/system/memory.hpp"
#include "common/system/threads.hpp"

// The matrices that the spgemm and transpose challenges share.
namespace seedjudge::sparse {

/// A row, a column, or the position of an entry.
using Index = std::uint32_t;

inline constexpr Index max_dimension = Index{1} << 28;
/// Other libraries take 32-bit indices as signed.
inline constexpr Index max_entries = (Index{1} << 31) - 1;

/// The numbers are those of the binary format.
enum class Layout : std::uint32_t { csr = 0, coo = 1, dense = 2 };
enum class Precision : std::uint32_t { f32 = 4, f64 = 8 };

constexpr std::size_t bytes_of(Precision precision) { return static_cast<std::size_t>(precision); }
constexpr std::string_view name_of(Precision precision) { return precision == Precision::f32 ? "f32" : "f64"; }

template <class T>
inline constexpr Precision precision_of = static_cast<Precision>(sizeof(T));

/// The unsigned integer as wide as a value.
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == sizeof(float), std::uint32_t, std::uint64_t>;

/// Calls work(float{}) or work(double{}).
template <class Work>
decltype(auto) with_value_type(Precision precision, Work work) {
  return precision == Precision::f32 ? work(float{}) : work(double{});
}

/// The properties that determine the lengths of a matrix's arrays.
struct Shape {
  Layout layout = Layout::csr;
  Precision precision = Precision::f64;
  Index rows = 0;
  Index cols = 0;
  Index entries = 0;

  /// Throws InputError, naming `what` and its size, if there are more than `max_entries`.
  [[nodiscard]] Shape with_entries(std::uint64_t count, std::string_view what) const;
  [[nodiscard]] Shape transposed() const { return {layout, precision, cols, rows, entries}; }

  [[nodiscard]] std::size_t row_index_size() const {
    return layout == Layout::csr ? std::size_t{rows} + 1 : columns_size();
  }
  [[nodiscard]] std::size_t columns_size() const { return layout == Layout::dense ? 0 : entries; }
  [[nodiscard]] std::size_t value_bytes() const { return entries * bytes_of(precision); }
  [[nodiscard]] std::size_t bytes() const {
    return sizeof(Index) * (row_index_size() + columns_size()) + value_bytes();
  }
};

/// Compressed rows, in host or device memory. Row i has the entries from offsets[i] up to offsets[i + 1].
template <class T>
struct CsrView {
  Index rows;
  Index cols;
  const Index* offsets;
  const Index* columns;
  const T* values;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index length(Index row) const { return offsets[row + 1] - offsets[row]; }
};

/// A matrix is called canonical if its entries are sorted by row, then column, without duplicates. Copies share the
/// arrays.
struct Matrix : Shape {
  Array<const Index> row_index;  ///< CSR: the offsets. COO: each entry's row. Dense: empty.
  Array<const Index> columns;    ///< Dense: empty.
  Array<const std::byte> values;

  template <class T>
  [[nodiscard]] const T* values_as() const {
    return reinterpret_cast<const T*>(values.data());
  }
  template <class T>
  [[nodiscard]] CsrView<T> csr() const {
    return {rows, cols, row_index.data(), columns.data(), values_as<T>()};
  }
};

/// A matrix of float or double in the caller's arrays, which are neither copied nor checked.
template <class T>
Matrix csr_matrix(Index rows, Index cols, const Array<const Index>& offsets, const Array<const Index>& columns,
                  const Array<const T>& values) {
  static_assert(std::is_floating_point_v<T> && sizeof(T) <= sizeof(double));
  const Shape shape{Layout::csr, precision_of<T>, rows, cols};
  return {shape.with_entries(values.size(), "the matrix"), offsets, columns, values.bytes()};
}

/// Works like `csr_matrix`, for a dense matrix in row-major order.
template <class T>
Matrix dense_matrix(Index rows, Index cols, const Array<const T>& values) {
  Matrix matrix = csr_matrix(rows, cols, {}, {}, values);
  matrix.layout = Layout::dense;
  return matrix;
}

/// A matrix that is being filled in.
template <class T>
struct Draft {
  /// Allocates zeroed arrays. Throws MachineError, naming `what` and its size, if they do not fit in memory.
  Draft(const Shape& of, std::string_view what) : shape{of} {
    require_memory(shape.bytes(), what);
    row_index = Array<Index>(shape.row_index_size());
    columns = Array<Index>(shape.columns_size());
    values = Array<T>(shape.value_bytes() / sizeof(T));
  }
  [[nodiscard]] Matrix finish() const { return {shape, row_index, columns, values.bytes()}; }

  Shape shape;
  Array<Index> row_index;
  Array<Index> columns;
  Array<T> values;
};

/// Computes an exclusive prefix sum in place, and returns the total in 64 bits, so that it cannot overflow.
std::uint64_t counts_to_offsets(std::span<Index> counts);

/// The same entries as CSR or COO. The matrix must be canonical.
Matrix to_csr(const Matrix& matrix, ThreadPool& threads);
Matrix to_coo(const Matrix& matrix, ThreadPool& threads);
/// Each value rounded to the precision. One that is too large becomes infinite.
Matrix to_precision(const Matrix& matrix, Precision precision);

/// Calls body(begin, end) on ranges of a CSR matrix's rows that hold about the same number of entries.
void run_row_ranges(std::span<const Index> offsets, ThreadPool& threads, const std::function<void(Index, Index)>& body);
/// Splits the rows into `parts` ranges with about equally many entries, and returns the first row of range `part`.
Index first_row_of_part(std::span<const Index> offsets, std::size_t part, std::size_t parts);

}  // namespace seedjudge::sparse
