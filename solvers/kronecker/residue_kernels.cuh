#pragma once

#include "solvers/kronecker/batch.cuh"

namespace seedjudge::kronecker {

/// A `ResidueTable`'s residues on the device.
struct ResidueView {
  const std::int8_t* residues;
  const std::int8_t* factors;
  unsigned stride;
  unsigned even_classes;
  unsigned classes;
};

struct alignas(8) LiveClass {
  std::uint32_t offset;  ///< Where the class's residues start.
  std::int16_t weight;
  std::int16_t fraction;
};

inline constexpr unsigned selecting_threads = 1024;

/// A block for each slab, prime and parity. Sums of integers are exact, so the order in a list does not matter.
__global__ void select_classes(Batch batch, ResidueView table, LiveClass* lists, unsigned* stages) {
  const unsigned slab = blockIdx.x;
  const int index = blockIdx.y;
  const unsigned parity = blockIdx.z;
  const int prime = prime_at(index);
  LiveClass* list = lists + std::size_t{batch.list_of(slab, index, parity)} * batch.most_stages * stage_classes;
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const unsigned end = index * table.classes + (parity == 0 ? table.even_classes : table.classes);
  for (unsigned column = index * table.classes + parity * table.even_classes + threadIdx.x; column < end;
       column += blockDim.x) {
    const unsigned offset = column * table.stride;
    const int weight = centred(table.residues[offset + batch.slabs.begin + slab] * table.factors[column], prime);
    if (weight != 0)
      list[atomicAdd(&count, 1)] = {offset, static_cast<std::int16_t>(weight), fraction_of(weight, prime)};
  }
  __syncthreads();
  const unsigned whole_stages = max(1U, (count + stage_classes - 1) / stage_classes);
  for (unsigned at = count + threadIdx.x; at < whole_stages * stage_classes; at += blockDim.x) list[at] = {};
  if (threadIdx.x == 0) stages[batch.list_of(slab, index, parity)] = whole_stages;
}

inline constexpr unsigned packing_threads = stage_classes / 16 * gpu::warp_size;

/// A block packs one stage of half a tile's rows, and a warp 16 classes of it.
__global__ void __launch_bounds__(packing_threads)
    pack_operands(Batch batch, ResidueView table, const LiveClass* __restrict__ lists, int index) {
  constexpr unsigned rows = tile_side / 2 / gpu::warp_size;
  const unsigned stage = blockIdx.y;
  const unsigned slab = blockIdx.z / 2;
  const unsigned parity = blockIdx.z % 2;
  const unsigned list = batch.list_of(slab, index, parity);
  if (stage >= batch.stages[list]) return;
  const int prime = prime_at(index);
  const unsigned warp = threadIdx.x / gpu::warp_size;
  const unsigned first_row = blockIdx.x * tile_side / 2 + threadIdx.x % gpu::warp_size;
  const LiveClass* live = lists + (std::size_t{list} * batch.most_stages + stage) * stage_classes + 16 * warp;

  unsigned scaled[rows][4];
  unsigned plain[rows][4];
#pragma unroll
  for (unsigned word = 0; word < 4; ++word) {
    int a[rows][4];
    int b[rows][4];
#pragma unroll
    for (unsigned at = 0; at < 4; ++at) {
      const LiveClass one = live[4 * word + at];
      const std::int8_t* residues = table.residues + (one.offset + first_row);
#pragma unroll
      for (unsigned row = 0; row < rows; ++row) {
        b[row][at] = __ldg(residues + row * gpu::warp_size);
        a[row][at] = b[row][at] * one.weight - ((b[row][at] * one.fraction + 0x8000) >> 16) * prime;
      }
    }
#pragma unroll
    for (unsigned row = 0; row < rows; ++row) {
      scaled[row][word] = Reducer::pack(a[row][0], a[row][1], a[row][2], a[row][3]);
      plain[row][word] = Reducer::pack(b[row][0], b[row][1], b[row][2], b[row][3]);
    }
  }
  const std::size_t start = batch.operand_at(slab, parity, first_row / tile_side) + stage * stage_bytes +
                            first_row % tile_side / 8 * block_row_bytes + warp * block_bytes + first_row % 8 * 16;
#pragma unroll
  for (unsigned row = 0; row < rows; ++row) {
    const std::size_t at = start + row * gpu::warp_size / 8 * block_row_bytes;
    reinterpret_cast<uint4&>(batch.scaled[at]) = {scaled[row][0], scaled[row][1], scaled[row][2], scaled[row][3]};
    reinterpret_cast<uint4&>(batch.plain[at]) = {plain[row][0], plain[row][1], plain[row][2], plain[row][3]};
  }
}

inline constexpr unsigned portable_threads = 8 * gpu::warp_size;

/// Computes the int8 products on any tensor cores from Turing on. A block takes half a tile, and a warp 64 by 64
/// values. Each lane loads just one word of an operand block, so the caches can replace shared memory.
__global__ void __launch_bounds__(portable_threads) multiply_portably(Batch batch, int prime, Reducer reduce) {
  const unsigned tile = blockIdx.x / 2;
  const unsigned parity = blockIdx.y;
  const unsigned slab = blockIdx.z;
  const unsigned lane = threadIdx.x % gpu::warp_size;
  const unsigned j = blockIdx.x % 2 * 128 + threadIdx.x / gpu::warp_size / 4 * 64;
  const unsigned k = threadIdx.x / gpu::warp_size % 4 * 64;
  const TilePlace place = batch.place_of(tile);
  const std::int8_t* scaled =
      batch.scaled + batch.operand_at(slab, parity, place.j) + j / 8 * block_row_bytes + 4 * lane;
  const std::int8_t* plain = batch.plain + batch.operand_at(slab, parity, place.k) + k / 8 * block_row_bytes + 4 * lane;

  int2 sums[8][8] = {};
  const unsigned steps = batch.stages[batch.list_of(slab, prime, parity)] * 8;
#pragma unroll 2
  for (unsigned step = 0; step < steps; ++step) {
    const auto word = [start = step / 8 * stage_bytes + step % 8 * block_bytes](const std::int8_t* operand,
                                                                                unsigned at) {
      return __ldg(reinterpret_cast<const unsigned*>(operand + start + at * block_row_bytes));
    };
#pragma unroll
    for (unsigned at = 0; at < 64; ++at)
      asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(sums[at / 8][at % 8].x), "+r"(sums[at / 8][at % 8].y)
          : "r"(word(scaled, at / 8)), "r"(word(plain, at % 8)));
  }

  uint4* patches = batch.residues_at(slab, tile, prime, parity) + lane;
#pragma unroll
  for (unsigned patch = 0; patch < 8; ++patch) {
    const int2* upper = sums[patch / 2 * 2] + patch % 2 * 4;
    const int2* lower = sums[patch / 2 * 2 + 1] + patch % 2 * 4;
    const auto word = [&](unsigned at) { return reduce(upper[at].x, upper[at].y, lower[at].x, lower[at].y); };
    patches[((j / 16 + patch / 2) * patches_across + k / 32 + patch % 2) * gpu::warp_size] = {word(0), word(1), word(2),
                                                                                              word(3)};
  }
}

}  // namespace seedjudge::kronecker
