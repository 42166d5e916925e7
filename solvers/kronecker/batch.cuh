#pragma once

#include "challenges/kronecker/table/layout.hpp"
#include "challenges/kronecker/table/residue_table.hpp"
#include "common/launch.cuh"

// What the kernels of the exact GPU solver hand to each other. A batch of slabs goes through these steps:
//  1. `select_classes` lists the classes where a slab's character is not 0 modulo each prime: about 60% of them.
//  2. For each prime, `pack_operands` gathers those classes into two int8 matrices, one scaled by the slab's weights,
//     and tensor cores multiply them, leaving a residue of one byte for each value and parity.
//  3. `finish_values` multiplies the heavy classes in double precision, decodes, and tallies or stores.
namespace seedjudge::kronecker {

/// Operands are packed in stages of this many classes.
inline constexpr unsigned stage_classes = 128;
/// Tensor cores read blocks of 8 rows by 16 classes. Within a tile's stage, the blocks are ordered by row, then by
/// class.
inline constexpr unsigned block_bytes = 8 * 16;
inline constexpr unsigned block_row_bytes = 8 * stage_classes;
inline constexpr unsigned stage_bytes = tile_side * stage_classes;

/// Residues are stored in patches of 16 rows j by 32 rows k. Each lane owns 16 bytes of a patch: one word for every 8
/// rows k, which holds the lane's fragment of a tensor core's 16 x 8 result.
inline constexpr unsigned patches_across = tile_side / 32;
inline constexpr unsigned tile_patches = tile_side / 16 * patches_across;

struct TilePlace {
  unsigned j;
  unsigned k;
};

struct Batch {
  Range slabs;
  unsigned first_j;  ///< The first tile of rows j: 0 for a table, where only k <= j is wanted.
  unsigned across;   ///< Tiles along each side.
  int primes;
  unsigned most_stages;

  const unsigned* stages;  ///< By slab, prime and parity.
  std::int8_t* scaled;     ///< By slab, parity, tile of rows, and stage.
  std::int8_t* plain;
  uint4* residues;  ///< By slab, tile, prime, parity, patch and lane.

  __host__ __device__ bool is_table() const { return first_j == 0; }
  __host__ __device__ unsigned tiles() const { return is_table() ? triangle(across) : across * across; }
  __host__ __device__ unsigned row_tiles() const { return first_j + across; }

  __device__ unsigned list_of(unsigned slab, int prime, unsigned parity) const {
    return (slab * primes + prime) * 2 + parity;
  }
  __device__ std::size_t operand_at(unsigned slab, unsigned parity, unsigned row_tile) const {
    return std::size_t{(slab * 2 + parity) * row_tiles() + row_tile} * most_stages * stage_bytes;
  }
  __device__ uint4* residues_at(unsigned slab, unsigned tile, int prime, unsigned parity) const {
    return residues + std::size_t{list_of(slab * tiles() + tile, prime, parity)} * tile_patches * gpu::warp_size;
  }

  /// A table's tiles are numbered column by column within strips of 8 rows, so that concurrent tiles share their
  /// operands.
  __device__ TilePlace place_of(unsigned tile) const {
    if (!is_table()) return {first_j + tile / across, tile % across};
    const auto row_of = [](unsigned index) { return static_cast<unsigned>((sqrtf(8.0F * index + 2) - 1) / 2); };
    const unsigned top = row_of(tile) / 8 * 8;
    const unsigned height = min(8U, across - top);
    const unsigned inside = tile - triangle(top);
    if (inside < height * top) return {top + inside % height, inside / height};
    const unsigned corner = inside - height * top;
    return {top + row_of(corner), top + corner - triangle(row_of(corner))};
  }
};

/// Reduces sums of products modulo a prime, and packs four into a word.
struct Reducer {
  explicit Reducer(int index) : prime{prime_at(index)}, inverse{reciprocal_of(prime)} {}

  __device__ unsigned operator()(int a, int b, int c, int d) const {
    // This is `centred`, with the product's upper word in one instruction.
    const auto reduced = [this](int sum) { return sum - prime * ((__mulhi(sum, inverse) + 32) >> 6); };
    return pack(reduced(a), reduced(b), reduced(c), reduced(d));
  }
  __device__ static unsigned pack(int a, int b, int c, int d) {
    return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
  }

  int prime;
  int inverse;
};

/// Queues the int8 products of one prime, on a GPU of compute capability 9.0.
void multiply_on_hopper(const Batch& batch, int prime);

}  // namespace seedjudge::kronecker
