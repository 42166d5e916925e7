#include "common/gpu/kernel_probe.hpp"

namespace seedjudge::gpu {
namespace {

__global__ void probe() {}

}  // namespace

cudaError_t load_probe_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe));
}

void launch_probe_kernel() { probe<<<1, 1>>>(); }

}  // namespace seedjudge::gpu
