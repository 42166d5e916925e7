#pragma once

#include "solvers/sparse/teams.cuh"

// A load-balanced loop over the items of consecutive segments, such as the entries of rows. An item's segment is its
// owner. The cost does not depend on the segments' lengths.
namespace seedjudge::sparse {

inline constexpr Index owner_threads = 256;
inline constexpr Index items_per_owner_thread = 4;

template <class Body>
__global__ void visit_with_owners(const Index* offsets, Index owners, Index items, Body body) {
  __shared__ Index bounds[2];
  const Index first = blockIdx.x * owner_threads * items_per_owner_thread;
  const Index last = min(items, first + owner_threads * items_per_owner_thread) - 1;
  if (const Index warp = Warp::in_block(); warp < 2) {
    const Index owner = warp_first_where(owners, [&](Index i) { return offsets[i + 1] > (warp == 0 ? first : last); });
    if (Warp::rank() == 0) bounds[warp] = owner;
  }
  __syncthreads();
  // A thread's binary searches advance in lockstep, so that their memory latencies overlap.
  const auto item = [&](Index i) { return first + i * owner_threads + threadIdx.x; };
  Index found[items_per_owner_thread];
  for (Index& owner : found) owner = bounds[0];
  for (Index left = bounds[1] - bounds[0] + 1; left > 1; left -= left / 2)
#pragma unroll
    for (Index i = 0; i < items_per_owner_thread; ++i)
      if (__ldg(offsets + found[i] + left / 2) <= item(i)) found[i] += left / 2;
#pragma unroll
  for (Index i = 0; i < items_per_owner_thread; ++i)
    if (item(i) <= last) body(item(i), found[i]);
}

/// Queues body(item, owner) for each item. Owner i has the items from offsets[i] up to offsets[i + 1].
template <class Body>
void for_each_with_owner(const Index* offsets, Index owners, Index items, Body body) {
  launch(visit_with_owners<Body>, {divide_up(items, owner_threads * items_per_owner_thread), owner_threads}, offsets,
         owners, items, body);
}

}  // namespace seedjudge::sparse
