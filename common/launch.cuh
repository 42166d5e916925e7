#pragma once

#include "common/gpu/cuda.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::gpu {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

inline void check_launch() { check(cudaGetLastError(), "launching a GPU kernel"); }

template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) body(index);
}

/// Queues body(0) to body(count - 1), a thread each.
template <class Body>
void for_each(std::size_t count, Body body) {
  constexpr unsigned block = 256;
  if (count == 0) return;
  for_each_kernel<<<static_cast<unsigned>(divide_up(count, block)), block>>>(count, body);
  check_launch();
}

/// Runs a CUB algorithm, given as call(scratch, scratch_bytes): once to size the scratch space, once to work.
template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), "sizing a CUB algorithm");
  // The extra byte avoids a null pointer, which CUB would take for another sizing call.
  const Buffer<std::byte> scratch(bytes + 1);
  check(call(scratch.data(), bytes), "running a CUB algorithm");
}

}  // namespace seedjudge::gpu
