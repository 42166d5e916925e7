#include "common/system/machine.hpp"

#include <sys/utsname.h>

#include <cstring>
#include <fstream>
#include <vector>

#include "common/report/statistics.hpp"
#include "common/system/memory.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge {
namespace {

template <class TimeCopy>
double median_copy_rate(std::size_t bytes, TimeCopy time_copy) {
  constexpr std::size_t copies = 7;
  std::vector<double> seconds(copies);
  for (double& time : seconds) time = Seconds{time_copy()}.count();
  return 2.0 * static_cast<double>(bytes) / statistics::median(seconds);
}

}  // namespace

std::string model_of([[maybe_unused]] Device device) {
#if SEEDJUDGE_HAS_CUDA
  if (device == Device::gpu) return gpu::model();
#endif
  std::ifstream file{"/proc/cpuinfo"};
  for (std::string line; std::getline(file, line);)
    if (line.starts_with("model name")) return std::string{trim(line.substr(line.find(':') + 1))};
  return "unknown";
}

std::string operating_system() {
  utsname names{};
  uname(&names);
  return formatted("{} {} {}", names.sysname, names.release, names.machine);
}

bool has_visible_gpu() {
#if SEEDJUDGE_HAS_CUDA
  int driver = 0;
  int count = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) return false;
  const cudaError_t status = cudaGetDeviceCount(&count);
  return status != cudaErrorNoDevice && status != cudaErrorStubLibrary;
#else
  return false;
#endif
}

double measure_copy_rate([[maybe_unused]] Device device, ThreadPool& threads) {
#if SEEDJUDGE_HAS_CUDA
  if (device == Device::gpu) {
    const auto from = gpu::Buffer<std::byte>::zeros(std::min(std::size_t{1} << 30, gpu::free_memory() / 4));
    const gpu::Buffer<std::byte> to(from.size());
    return median_copy_rate(from.size(),
                            [&] { return gpu::measure([&] { gpu::copy(to.data(), from.data(), from.size()); }).time; });
  }
#endif
  constexpr std::size_t bytes = 256 << 20;
  const Array<char> from(bytes);
  const Array<char> to(bytes);
  // Pages that were never written would all map to one page of zeros, which fits in the cache.
  std::ranges::fill(from, 1);
  return median_copy_rate(bytes, [&] {
    const Stopwatch stopwatch;
    threads.run_ranges(bytes, bytes / threads.size() + 1,
                       [&](std::size_t begin, std::size_t end) { std::memcpy(&to[begin], &from[begin], end - begin); });
    return stopwatch.elapsed();
  });
}

}  // namespace seedjudge
