#include <charconv>

#include "challenges/sparse/files/market_file.hpp"
#include "challenges/sparse/structure.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {
namespace {

constexpr std::size_t lines_per_piece = 1 << 16;
/// The most characters in a number and its separator. A line's two indices together need fewer.
constexpr std::size_t longest_number = 25;
constexpr std::size_t longest_line = 2 * longest_number;

template <class Number>
char* put(char* out, Number number, char separator) {
  out = std::to_chars(out, out + longest_number, number).ptr;
  *out = separator;
  return out + 1;
}

template <class T>
char* put_array_lines(const Matrix& dense, Index begin, Index end, char* out) {
  for (Index at = begin; at < end; ++at)
    out = put(out, dense.values_as<T>()[at % dense.rows * dense.cols + at / dense.rows], '\n');
  return out;
}

template <class T>
char* put_coordinate_lines(const Matrix& csr, Index begin, Index end, char* out) {
  // The number of offsets that are at most `begin` is that entry's row, counted from 1.
  Index row = std::ranges::upper_bound(csr.row_index, begin) - csr.row_index.begin();
  for (Index at = begin; at < end; ++at) {
    while (at >= csr.row_index[row]) ++row;
    out = put(put(put(out, row, ' '), csr.columns[at] + 1, ' '), csr.values_as<T>()[at], '\n');
  }
  return out;
}

}  // namespace

void write_market(const Matrix& matrix, OutputFile& output, ThreadPool& threads) {
  // A rejected answer is written too, and nothing vouches for its rows.
  if (const Fault fault = find_bad_rows(matrix))
    throw InputError{ErrorCode::inconsistent, "Matrix Market cannot hold this matrix: " + fault->message};
  const bool dense = matrix.layout == Layout::dense;
  const Matrix source = dense ? matrix : to_csr(matrix, threads);
  output.write(formatted("%%MatrixMarket matrix {} real general\n{} {}{}\n", dense ? "array" : "coordinate",
                         matrix.rows, matrix.cols, dense ? "" : formatted(" {}", matrix.entries)));
  output.write_pieces(divide_up(matrix.entries, lines_per_piece), threads, [&](std::size_t piece) {
    const Index begin = piece * lines_per_piece;
    const Index end = std::min<std::size_t>(matrix.entries, begin + lines_per_piece);
    std::string text(longest_line * (end - begin), '\0');
    const char* stop = with_value_type(matrix.precision, [&]<class T>(T) {
      return (dense ? put_array_lines<T> : put_coordinate_lines<T>)(source, begin, end, text.data());
    });
    text.resize(stop - text.data());
    return text;
  });
}

}  // namespace seedjudge::sparse
