#include "solvers/sparse/solve_on_device.hpp"

#include <cstring>
#include <mutex>

namespace seedjudge::sparse {
namespace {

/// The GPU copies at full speed only into pinned memory, and pinning is slow. So a download goes through two halves of
/// one small pinned buffer, and the threads empty one half while the GPU fills the other.
void copy_to_host(std::span<std::byte> to, const std::byte* from, ThreadPool& threads) {
  constexpr std::size_t half = 32 << 20;
  constexpr std::size_t grain = 2 << 20;
  constexpr std::string_view action = "copying from the GPU";
  if (to.size() <= grain) return gpu::copy(to.data(), from, to.size());
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  static std::byte* const pinned = [&] {
    void* memory = nullptr;
    gpu::check(cudaMallocHost(&memory, 2 * half), action);
    return static_cast<std::byte*>(memory);
  }();
  const auto size_at = [&](std::size_t at) { return std::min(half, to.size() - at); };
  const auto request = [&](std::size_t at) {
    gpu::check(cudaMemcpyAsync(pinned + at % (2 * half), from + at, size_at(at), cudaMemcpyDeviceToHost), action);
  };
  request(0);
  for (std::size_t at = 0; at < to.size(); at += half) {
    gpu::synchronize();
    if (at + half < to.size()) request(at + half);
    threads.run_ranges(size_at(at), grain, [&](std::size_t begin, std::size_t end) {
      std::memcpy(to.data() + at + begin, pinned + at % (2 * half) + begin, end - begin);
    });
  }
}

template <class T>
Array<T> take_to_host(gpu::Buffer<T> device, ThreadPool& threads) {
  Array<T> host(device.size());
  copy_to_host(std::as_writable_bytes(std::span<T>{host}), reinterpret_cast<const std::byte*>(device.data()), threads);
  // The pool hands this memory to the next solver, which must not find the answer in it.
  device.fill_bytes(0xff);
  return host;
}

}  // namespace

Solved<Matrix> solve_on_device(const std::function<DeviceMatrix()>& compute, ThreadPool& threads) {
  DeviceMatrix result;
  const DeviceCost cost = gpu::measure([&] { result = compute(); });
  require_memory(result.bytes(), "the result");
  return {
      .solution = {result, take_to_host(std::move(result.row_index), threads),
                   take_to_host(std::move(result.columns), threads), take_to_host(std::move(result.values), threads)},
      .resident = cost};
}

}  // namespace seedjudge::sparse
