#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "common/gpu/device.hpp"

// Ownership of device memory. All work is ordered on the calling thread's own default stream, so a buffer belongs to
// one thread. Every failure is a MachineError.
namespace seedjudge::gpu {

void check(cudaError_t status, std::string_view action);

/// Creates the context, and tells the memory pool to keep what is freed. `why_no_gpu` calls it once.
void start();
void synchronize();
/// The GPU's name, and the CUDA versions of the driver and of this program.
std::string model();
int attribute(cudaDeviceAttr which);
/// Bytes that can still be allocated, counting what the pool holds unused.
std::size_t free_memory();
/// Times `work` by the wall clock, synchronising the whole device before and after.
DeviceCost measure(const std::function<void()>& work);

void* allocate(std::size_t bytes);
void copy(void* to, const void* from, std::size_t bytes);

struct Free {
  void operator()(void* memory) const {
    if (is_owner) cudaFreeAsync(memory, nullptr);
  }

  bool is_owner = true;
};

/// The one owner of an array on the device.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// The contents are undefined.
  explicit Buffer(std::size_t size) : owner_{static_cast<T*>(allocate(size * sizeof(T)))}, size_{size} {}
  explicit Buffer(std::span<const T> host) : Buffer{host.size()} { copy(data(), host.data(), host.size_bytes()); }

  /// Wraps device memory without owning it. The memory must outlive the buffer.
  static Buffer borrowing(const void* memory, std::size_t size) {
    Buffer buffer;
    buffer.owner_ = {static_cast<T*>(const_cast<void*>(memory)), Free{false}};
    buffer.size_ = size;
    return buffer;
  }

  static Buffer zeros(std::size_t size) {
    Buffer buffer(size);
    buffer.fill_bytes(0);
    return buffer;
  }

  [[nodiscard]] T* data() const { return owner_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  void fill_bytes(int byte) {
    if (size_ > 0) check(cudaMemsetAsync(data(), byte, size_ * sizeof(T)), "filling device memory");
  }

  /// These wait for the work queued before them.
  [[nodiscard]] std::vector<T> download() const { return download(size_); }
  [[nodiscard]] std::vector<T> download(std::size_t count) const {
    std::vector<T> host(count);
    copy(host.data(), data(), count * sizeof(T));
    return host;
  }
  [[nodiscard]] T read(std::size_t index) const {
    T value;
    copy(&value, data() + index, sizeof(T));
    return value;
  }

 private:
  std::unique_ptr<T, Free> owner_;
  std::size_t size_ = 0;
};

template <class Contiguous>
Buffer(const Contiguous&) -> Buffer<typename Contiguous::value_type>;

}  // namespace seedjudge::gpu
