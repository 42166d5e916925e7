#include "common/gpu/cuda.hpp"

#include <cstdint>
#include <limits>

#include "common/error.hpp"
#include "common/gpu/kernel_probe.hpp"
#include "common/text/format.hpp"

namespace seedjudge::gpu {
namespace {

constexpr int oldest_compute_capability = 75;

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the GPU");
  return device;
}

cudaMemPool_t memory_pool() {
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, current_device()), "finding the GPU's memory pool");
  return pool;
}

std::uint64_t pool_bytes(cudaMemPoolAttr which) {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(memory_pool(), which, &bytes), "reading the GPU's memory pool");
  return bytes;
}

/// A large upload evicts the driver's code and data from the CPU's caches. These calls reload them, so that the cost is
/// not charged to whatever is measured next.
void rehearse() {
  const auto word = Buffer<unsigned>::zeros(1);
  launch_probe_kernel();
  static_cast<void>(word.read(0));
}

}  // namespace

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would be blamed for it.
  throw MachineError{status == cudaErrorMemoryAllocation ? ErrorCode::out_of_memory : ErrorCode::gpu_error,
                     formatted("{}: {} ({})", action, cudaGetErrorString(status), cudaGetErrorName(status))};
}

void start() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    throw MachineError{ErrorCode::no_gpu, "no NVIDIA driver is installed"};
  check(cudaFree(nullptr), "starting the GPU");
  const int major = attribute(cudaDevAttrComputeCapabilityMajor);
  const int minor = attribute(cudaDevAttrComputeCapabilityMinor);
  if (10 * major + minor < oldest_compute_capability)
    throw MachineError{ErrorCode::no_gpu, "the GPU is older than Turing (compute capability 7.5)"};
  // The driver loads a kernel only at its first launch, when it is too late to fall back to the CPU. So load one now.
  if (const cudaError_t status = load_probe_kernel(); status != cudaSuccess) {
    cudaGetLastError();
    throw MachineError{ErrorCode::no_gpu,
                       formatted("the driver cannot load this program's code on the {}: {}; build it again with "
                                 "-DCMAKE_CUDA_ARCHITECTURES={}{}, or update the driver",
                                 model(), cudaGetErrorString(status), major, minor)};
  }
  auto keep = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(memory_pool(), cudaMemPoolAttrReleaseThreshold, &keep), "setting up GPU memory");
}

void synchronize() { check(cudaDeviceSynchronize(), "running on the GPU"); }

std::string model() {
  cudaDeviceProp properties{};
  int driver = 0;
  check(cudaGetDeviceProperties(&properties, current_device()), "reading the properties of the GPU");
  check(cudaDriverGetVersion(&driver), "reading the driver's version");
  const auto dotted = [](int version) { return formatted("{}.{}", version / 1000, version % 1000 / 10); };
  return formatted("{} (driver for CUDA {}, runtime {})", properties.name, dotted(driver), dotted(CUDART_VERSION));
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()), "reading a property of the GPU");
  return value;
}

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring GPU memory");
  return free + pool_bytes(cudaMemPoolAttrReservedMemCurrent) - pool_bytes(cudaMemPoolAttrUsedMemCurrent);
}

DeviceCost measure(const std::function<void()>& work) {
  rehearse();
  synchronize();
  std::uint64_t zero = 0;
  check(cudaMemPoolSetAttribute(memory_pool(), cudaMemPoolAttrUsedMemHigh, &zero), "resetting the peak of GPU memory");
  const Stopwatch stopwatch;
  work();
  synchronize();
  const Seconds time = stopwatch.elapsed();
  return {time, pool_bytes(cudaMemPoolAttrUsedMemHigh)};
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes == 0) return memory;
  if (const cudaError_t status = cudaMallocAsync(&memory, bytes, nullptr); status != cudaSuccess)
    check(status, formatted("allocating {} bytes on the GPU", bytes));
  return memory;
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying to or from the GPU");
}

}  // namespace seedjudge::gpu
