// The int8 products with Hopper's own instructions. This file alone is built for sm_90a.
//
// A cluster of two blocks computes a tile: each takes half of the rows j, and each fetches half of the rows k for both.
// In a block, one thread feeds a ring of stages in shared memory while two warpgroups multiply.
#include "solvers/kronecker/batch.cuh"

namespace seedjudge::kronecker {
namespace {

constexpr unsigned ring_slots = 4;
constexpr unsigned half_bytes = stage_bytes / 2;
constexpr unsigned multiplying_warps = 8;
constexpr unsigned block_threads = (multiplying_warps + 1) * gpu::warp_size;

struct Ring {
  struct Slot {
    std::int8_t scaled[half_bytes];
    std::int8_t plain[stage_bytes];
  } slots[ring_slots];
  std::uint64_t filled[ring_slots];
  std::uint64_t drained[ring_slots];
};

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void init_barrier(std::uint64_t& barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(arrivals) : "memory");
}

__device__ void await(std::uint64_t& barrier, unsigned phase) {
  for (unsigned done = 0; done == 0;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done)
                 : "r"(shared_address(&barrier)), "r"(phase & 1)
                 : "memory");
}

/// Lanes 0 and 1 arrive, each in one block of the cluster.
__device__ void arrive_in_both(std::uint64_t& barrier, unsigned lane) {
  if (lane < 2)
    asm volatile(
        "{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }" ::"r"(
            shared_address(&barrier)),
        "r"(lane)
        : "memory");
}

__device__ void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

__device__ void fetch_stage(Ring::Slot& slot, std::uint64_t& filled, const std::int8_t* scaled,
                            const std::int8_t* plain, unsigned half) {
  asm volatile(
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%3], [%4], %2, [%0];"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%5], [%6], %2, [%0], "
      "%7;" ::"r"(shared_address(&filled)),
      "n"(sizeof slot), "n"(half_bytes), "r"(shared_address(slot.scaled)), "l"(scaled + half * half_bytes),
      "r"(shared_address(slot.plain + half * half_bytes)), "l"(plain + half * half_bytes), "h"(std::uint16_t{0b11})
      : "memory");
}

/// The address of a matrix, and its strides from block to block along the classes and along the rows.
__device__ std::uint64_t descriptor_of(const std::int8_t* matrix) {
  return (shared_address(matrix) & 0x3ffff) >> 4 | block_bytes >> 4 << 16 | std::uint64_t{block_row_bytes} >> 4 << 32;
}

#define FOUR(at) "+r"(sums[at]), "+r"(sums[at + 1]), "+r"(sums[at + 2]), "+r"(sums[at + 3])
#define SIXTEEN(at) FOUR(at), FOUR(at + 4), FOUR(at + 8), FOUR(at + 12)
#define ALL_SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48), SIXTEEN(64), SIXTEEN(80), SIXTEEN(96), SIXTEEN(112)

/// Starts a product of 64 rows j by 256 rows k over 32 classes.
__device__ __forceinline__ void start_product(int (&sums)[128], std::uint64_t a, std::uint64_t b, unsigned accumulate) {
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %130, 0; wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, "
      "%23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, "
      "%44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, "
      "%65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, "
      "%86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, "
      "%106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, "
      "%124, %125, %126, %127 "
      "}, %128, %129, p; }"
      : ALL_SUMS
      : "l"(a), "l"(b), "r"(accumulate));
}

__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(block_threads, 1)
    multiply_tiles(Batch batch, int prime, Reducer reduce) {
  extern __shared__ __align__(128) std::byte shared[];
  Ring& ring = reinterpret_cast<Ring&>(shared);
  const unsigned half = blockIdx.x % 2;
  const unsigned warp = __shfl_sync(gpu::all_lanes, threadIdx.x / gpu::warp_size, 0);
  const unsigned lane = threadIdx.x % gpu::warp_size;
  if (threadIdx.x < ring_slots) {
    init_barrier(ring.filled[threadIdx.x], 1);
    init_barrier(ring.drained[threadIdx.x], 2 * multiplying_warps);
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  sync_cluster();

  unsigned turn = 0;  // The stages so far, which determine the slot and its barriers' phase.
  const auto for_each_item = [&](auto work) {
    for (unsigned item = blockIdx.x / 2; item < batch.slabs.size() * 2 * batch.tiles(); item += gridDim.x / 2) {
      const unsigned slab = item / batch.tiles() / 2;
      const unsigned parity = item / batch.tiles() % 2;
      work(slab, parity, item % batch.tiles(), batch.stages[batch.list_of(slab, prime, parity)]);
    }
  };
  if (warp < multiplying_warps) {
    int sums[128] = {};
    for_each_item([&](unsigned slab, unsigned parity, unsigned tile, unsigned stages) {
      for (unsigned stage = 0; stage < stages; ++stage, ++turn) {
        const Ring::Slot& slot = ring.slots[turn % ring_slots];
        const std::uint64_t a = descriptor_of(slot.scaled + warp / 4 * 8 * block_row_bytes);
        const std::uint64_t b = descriptor_of(slot.plain);
        await(ring.filled[turn % ring_slots], turn / ring_slots);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (unsigned step = 0; step < block_row_bytes >> 4; step += 2 * block_bytes >> 4)
          start_product(sums, a + step, b + step, stage + step);
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (stage > 0) arrive_in_both(ring.drained[(turn - 1) % ring_slots], lane);
      }
      asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory");
      arrive_in_both(ring.drained[(turn - 1) % ring_slots], lane);

      uint4* patches = batch.residues_at(slab, tile, prime, parity) +
                       (half * multiplying_warps + warp) * patches_across * gpu::warp_size + lane;
      const auto word = [&](unsigned at) { return reduce(sums[at], sums[at + 1], sums[at + 2], sums[at + 3]); };
#pragma unroll
      for (unsigned at = 0; at < 128; at += 16)
        __stcs(patches + at / 16 * gpu::warp_size, uint4{word(at), word(at + 4), word(at + 8), word(at + 12)});
    });
  } else if (lane == 0) {
    for_each_item([&](unsigned slab, unsigned parity, unsigned tile, unsigned stages) {
      const TilePlace place = batch.place_of(tile);
      const std::int8_t* scaled = batch.scaled + batch.operand_at(slab, parity, place.j);
      const std::int8_t* plain = batch.plain + batch.operand_at(slab, parity, place.k);
      for (unsigned stage = 0; stage < stages; ++stage, ++turn) {
        await(ring.drained[turn % ring_slots], turn / ring_slots + 1);
        fetch_stage(ring.slots[turn % ring_slots], ring.filled[turn % ring_slots], scaled + stage * stage_bytes,
                    plain + stage * stage_bytes, half);
      }
    });
  }
  __syncwarp();
  sync_cluster();  // The other block may still signal to this one's barriers.
}

unsigned blocks_that_fit() {
  gpu::check(cudaFuncSetAttribute(multiply_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Ring)),
             "raising a kernel's shared memory");
  const cudaLaunchConfig_t launch{.gridDim = 2, .blockDim = block_threads, .dynamicSmemBytes = sizeof(Ring)};
  int clusters = 0;
  gpu::check(cudaOccupancyMaxActiveClusters(&clusters, multiply_tiles, &launch), "sizing a kernel's grid");
  return 2 * clusters;
}

}  // namespace

void multiply_on_hopper(const Batch& batch, int prime) {
  static const unsigned blocks = blocks_that_fit();
  multiply_tiles<<<blocks, block_threads, sizeof(Ring)>>>(batch, prime, Reducer{prime});
  gpu::check_launch();
}

}  // namespace seedjudge::kronecker
