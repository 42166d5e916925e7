#pragma once

#include "solvers/kronecker/batch.cuh"
#include "solvers/kronecker/device_tally.cuh"

namespace seedjudge::kronecker {

/// A warp finishes a square of this many rows j and k.
inline constexpr unsigned square_side = 32;
inline constexpr unsigned squares_across = tile_side / square_side;
/// Heavy classes go in steps of 8. Each of four lanes takes two classes of a row.
inline constexpr unsigned step_classes = 8;
inline constexpr unsigned step_pairs = step_classes / 2;

/// A `ResidueTable`'s heavy classes on the device: the even ones, then the odd ones, each padded to whole steps.
struct HeavyView {
  const double2* values;   ///< By square of rows, step, row and pair.
  const double2* weights;  ///< χ / z, by row, step and pair.
  const double* degrees;
  double inverse_order;
  unsigned even_steps;
  unsigned steps;
  const double* row_tails;     ///< By row and depth.
  const double* square_tails;  ///< The largest `row_tails` in each square, by square and depth.
  double tails_allowed;
  const uint2* steps_at_depth;  ///< The numbers of even and of odd steps at each depth.

  /// Returns the fewest steps that are accurate enough for a square. Each lane tests one depth.
  __device__ uint2 steps_for(unsigned i, unsigned j, unsigned k) const {
    static_assert(ResidueTable::depths == gpu::warp_size);
    const auto at = [](unsigned index) { return index * gpu::warp_size + threadIdx.x % gpu::warp_size; };
    const double left_out = row_tails[at(i)] * square_tails[at(j / square_side)] * square_tails[at(k / square_side)];
    return steps_at_depth[__ffs(__ballot_sync(gpu::all_lanes, left_out <= tails_allowed) | 1U << 31) - 1];
  }
};

/// A lane's fragment of a square, in the tensor cores' layout. The indices are the group of 8 rows k, the group of 16
/// rows j, and then two bits that select 8 rows j and one row k.
using Estimates = double[4][2][4];

/// Adds the products over some steps, from pointers to the first of them.
__device__ __forceinline__ void add_heavy_products(Estimates& sums, const double2* rows_j, const double2* rows_k,
                                                   const double2* weights, unsigned steps) {
  constexpr unsigned step_size = square_side * step_pairs;
  const unsigned lane = threadIdx.x % gpu::warp_size;
#if __CUDA_ARCH__ >= 900
  struct Step {
    double2 j[4];
    double2 k[4];
    double2 weight;
  };
  const auto load = [&](unsigned step) {
    Step loaded;
#pragma unroll
    for (unsigned eight = 0; eight < 4; ++eight) {
      loaded.j[eight] = __ldg(rows_j + step * step_size + eight * gpu::warp_size + lane);
      loaded.k[eight] = __ldg(rows_k + step * step_size + eight * gpu::warp_size + lane);
    }
    loaded.weight = __ldg(weights + step * step_pairs + lane % step_pairs);
    return loaded;
  };
  if (steps == 0) return;
  Step next = load(0);
#pragma unroll 2
  for (unsigned step = 0; step < steps; ++step) {
    const Step now = next;
    next = load(min(step + 1, steps - 1));
#pragma unroll
    for (unsigned at = 0; at < 8; ++at) {
      const double2* j = now.j + at / 4 * 2;
      double* sum = sums[at % 4][at / 4];
      asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
          "%3};"
          : "+d"(sum[0]), "+d"(sum[1]), "+d"(sum[2]), "+d"(sum[3])
          : "d"(j[0].x * now.weight.x), "d"(j[1].x * now.weight.x), "d"(j[0].y * now.weight.y),
            "d"(j[1].y * now.weight.y), "d"(now.k[at % 4].x), "d"(now.k[at % 4].y));
    }
  }
#else
#pragma unroll 1
  for (unsigned pair = 0; pair < steps * step_pairs; ++pair) {
    const unsigned start = pair / step_pairs * step_size + pair % step_pairs;
    const double2 weight = __ldg(weights + pair);
#pragma unroll
    for (unsigned at = 0; at < 32; ++at) {
      const double2 j = __ldg(rows_j + start + (at % 8 / 2 * 8 + lane / 4) * step_pairs);
      const double2 k = __ldg(rows_k + start + (at / 8 * 8 + lane % 4 * 2 + at % 2) * step_pairs);
      double& sum = sums[at / 8][at % 8 / 4][at % 4];
      sum = fma(j.x * weight.x, k.x, fma(j.y * weight.y, k.y, sum));
    }
  }
#endif
}

/// Tallies a table's values. Each lane has a copy.
struct TableSink {
  TallyView view;

  struct Lane {
    const TallyView& view;
    const Modulus& modulus;
    unsigned i;
    RowKey slab = view.keys[i];
    double floor = view.floor();
    unsigned weights = packed_weights(threadIdx.x % gpu::warp_size);  ///< Lane p holds the weights of pattern p.
    Tally tally;
    Peak peak;

    /// Four bytes: the unordered and the ordered weight of the plus value, then of the minus value.
    __device__ static unsigned packed_weights(unsigned pattern) {
      static_assert(pattern_count == gpu::warp_size);
      static constexpr auto all = [] {
        std::array<unsigned, pattern_count> packed{};
        for (unsigned at = 0; at < 2 * pattern_count; ++at)
          packed[at / 2] |= (weight_of(at / 2, at % 2).unordered | weight_of(at / 2, at % 2).ordered << 8)
                            << at % 2 * 16;
        return packed;
      }();
      return all[pattern];
    }

    __device__ __forceinline__ void take(unsigned j, unsigned k, const Decoded (&values)[2]) {
      const RowKey row = view.keys[min(i, j)];
      const RowKey column = view.keys[min(i, k)];
      const unsigned pattern = i_paired * slab.paired + j_paired * row.paired + k_paired * column.paired +
                               (i == j ? i_is_j : 0) + (j == k ? j_is_k : 0);
      const unsigned both = __shfl_sync(gpu::all_lanes, weights, pattern) * (j <= i && k <= j ? 1 : 0);
#pragma unroll
      for (unsigned minus = 0; minus < 2; ++minus) {
        const Weight weight{both >> 16 * minus & 255, both >> (16 * minus + 8) & 255};
        tally.add(modulus.low_bits(values[minus]), values[minus].rounded != 0, weight,
                  slab.salt + row.salt + column.salt, slab.degree * row.degree * column.degree);
      }
      if (__builtin_expect(values[0].rounded >= floor || values[1].rounded >= floor, 0))
#pragma unroll
        for (unsigned minus = 0; minus < 2; ++minus)
          if ((both >> 16 * minus & 255) != 0) peak.offer({modulus.exact(values[minus]), {i, j, k, minus}});
    }

    __device__ void close(unsigned j, unsigned k) {
      view.add(view.grid.unit_at(i, j, k), tally);
      if (peak.value > 0) view.offer(peak);
    }
  };

  __device__ Lane open(const Modulus& modulus, unsigned i) const { return {view, modulus, i}; }
};

/// Stores a block's values.
struct BlockSink {
  Box box;
  Wide* values;

  struct Lane {
    const BlockSink& sink;
    const Modulus& modulus;
    unsigned i;

    __device__ void take(unsigned j, unsigned k, const Decoded (&values)[2]) const {
      const Box& box = sink.box;
      const std::size_t side = box.k.end;
      if (j < box.j.end && k < side)
        sink.values[((i - box.i.begin) * side + j - box.j.begin) * side + k] = modulus.exact(values[0]);
    }
    __device__ void close(unsigned /*j*/, unsigned /*k*/) const {}
  };

  __device__ Lane open(const Modulus& modulus, unsigned i) const { return {*this, modulus, i}; }
};

inline constexpr unsigned finishing_warps = 8;

/// Each warp takes one square of one slab. A block's warps take the same square of several slabs, so they read the same
/// rows.
template <class Sink>
__global__ void __launch_bounds__(finishing_warps* gpu::warp_size, 1)
    finish_values(Batch batch, HeavyView heavy, const __grid_constant__ Modulus modulus,
                  const __grid_constant__ Sink sink) {
  constexpr unsigned tile_squares = squares_across * squares_across;
  const unsigned lane = threadIdx.x % gpu::warp_size;
  const unsigned item = blockIdx.x * finishing_warps + threadIdx.x / gpu::warp_size;
  const unsigned slab = item % batch.slabs.size();
  const unsigned square = item / batch.slabs.size();
  const unsigned i = batch.slabs.begin + slab;
  const TilePlace tile = batch.place_of(square / tile_squares);
  const TilePlace inside{square % tile_squares / squares_across, square % squares_across};
  const unsigned first_j = tile.j * tile_side + inside.j * square_side;
  const unsigned first_k = tile.k * tile_side + inside.k * square_side;
  if (first_j > i || first_k > first_j) return;

  // The residues are in global memory, so prefetch them long before they are used.
  const uint4* patches = batch.residues_at(slab, square / tile_squares, 0, 0) +
                         (2 * inside.j * patches_across + inside.k) * gpu::warp_size + lane;
  const auto patch_at = [&](unsigned at) {
    return patches + (at / 2 * tile_patches + at % 2 * patches_across) * gpu::warp_size;
  };
  for (unsigned at = 0; at < 4 * modulus.primes; ++at) asm volatile("prefetch.global.L2 [%0];" ::"l"(patch_at(at)));

  Estimates even = {};
  Estimates odd = {};
  const double2* rows_j = heavy.values + std::size_t{first_j} * heavy.steps * step_pairs;
  const double2* rows_k = heavy.values + std::size_t{first_k} * heavy.steps * step_pairs;
  const double2* weights = heavy.weights + std::size_t{i} * heavy.steps * step_pairs;
  const unsigned skip = heavy.even_steps * step_pairs;
  const uint2 steps = heavy.steps_for(i, first_j, first_k);
  add_heavy_products(even, rows_j, rows_k, weights, steps.x);
  add_heavy_products(odd, rows_j + skip * square_side, rows_k + skip * square_side, weights + skip, steps.y);

  auto own = sink.open(modulus, i);
  const double identity_weight = heavy.degrees[i] * heavy.inverse_order;
#pragma unroll 1
  for (unsigned eight = 0; eight < 4; ++eight) {
    int words[max_primes][2][2];  // By prime, parity and patch.
#pragma unroll
    for (unsigned at = 0; at < 4 * max_primes; ++at)
      words[at / 4][at / 2 % 2][at % 2] =
          at / 4 < modulus.primes ? __ldg(reinterpret_cast<const int*>(patch_at(at)) + eight) : 0;
#pragma unroll
    for (unsigned at = 0; at < 8; ++at) {
      const unsigned j = first_j + at / 2 * 8 + lane / 4;
      const unsigned k = first_k + eight * 8 + lane % 4 * 2 + at % 2;
      int rests[2] = {};
#pragma unroll
      for (unsigned plane = 0; plane < 2 * max_primes; ++plane)
        rests[plane % 2] +=
            static_cast<std::int8_t>(words[plane / 2][plane % 2][at / 4] >> at % 4 * 8) * modulus.cofactors[plane / 2];
      const double of_even =
          fma(identity_weight * __ldg(heavy.degrees + j), __ldg(heavy.degrees + k), even[0][at / 4][at % 4]);
      const double of_odd = odd[0][at / 4][at % 4];
      own.take(j, k,
               {modulus.decode(of_even + of_odd, rests[0] + rests[1]),
                modulus.decode(of_even - of_odd, rests[0] - rests[1])});
    }
    // Shift the estimates down, because registers cannot be indexed at run time, and unrolling the outer loop would
    // overflow the instruction cache.
#pragma unroll
    for (unsigned at = 0; at < 24; ++at) {
      even[at / 8][at / 4 % 2][at % 4] = even[at / 8 + 1][at / 4 % 2][at % 4];
      odd[at / 8][at / 4 % 2][at % 4] = odd[at / 8 + 1][at / 4 % 2][at % 4];
    }
  }
  own.close(first_j, first_k);
}

}  // namespace seedjudge::kronecker
