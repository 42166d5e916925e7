#include "challenges/sparse/answers.hpp"

#include <vector>

#include "challenges/sparse/structure.hpp"

namespace seedjudge::sparse {

Digest hash_matrix(const Matrix& matrix, ThreadPool& threads) {
  constexpr std::size_t piece_bytes = 1 << 20;
  const Matrix canonical = matrix.layout == Layout::coo && !find_bad_rows(matrix) ? to_csr(matrix, threads) : matrix;

  std::vector<std::span<const std::byte>> pieces;
  for (const auto& array : {canonical.row_index.bytes(), canonical.columns.bytes(), canonical.values})
    for (std::size_t at = 0; at < array.size(); at += piece_bytes)
      pieces.push_back(array.subspan(at, std::min(piece_bytes, array.size() - at)));
  std::vector<Digest> digests(pieces.size());
  threads.run(pieces.size(), [&](std::size_t piece) { digests[piece] = Sha256{}.add_bytes(pieces[piece]).finish(); });

  return Sha256{}
      .add_text("seedjudge/matrix/1")
      .add_array(std::array<std::uint64_t, 5>{static_cast<std::uint64_t>(canonical.layout), bytes_of(matrix.precision),
                                              matrix.rows, matrix.cols, matrix.entries})
      .add_array(digests)
      .finish();
}

}  // namespace seedjudge::sparse
