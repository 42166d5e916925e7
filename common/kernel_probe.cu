#include "common/kernel_probe.hpp"

namespace seedjudge::gpu {
namespace {

__global__ void probe() {}

}  // namespace

cudaError_t load_probe_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe));
}

}  // namespace seedjudge::gpu
