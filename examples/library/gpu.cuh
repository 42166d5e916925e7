// A few helpers over the CUDA runtime. All their work goes to the stream that the judge gives.
#pragma once

#include <seedjudge.h>

#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  exit(EXIT_FAILURE);
}

template <class Work>
__global__ void for_each_kernel(int64_t count, Work work) {
  const int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) work(i);
}

// The GPU for one call. It frees its scratch arrays when the call ends.
class Gpu {
 public:
  explicit Gpu(const seedjudge_call* call) : call_{call}, stream_{static_cast<cudaStream_t>(call->stream)} {}
  Gpu(const Gpu&) = delete;
  ~Gpu() {
    for (void* array : scratch_) cudaFreeAsync(array, stream_);
  }

  template <class T>
  const T* input(const char* name) const {
    return static_cast<const T*>(seedjudge_get_array(call_, name)->data);
  }
  template <class T>
  T* answer(const char* name, uint32_t type, int64_t size) const {
    return static_cast<T*>(call_->allocate(call_, name, type, size));
  }
  template <class T>
  T* zeros(int64_t size) {
    check(cudaMallocAsync(&scratch_.emplace_back(), (size + 1) * sizeof(T), stream_));
    check(cudaMemsetAsync(scratch_.back(), 0, size * sizeof(T), stream_));
    return static_cast<T*>(scratch_.back());
  }

  // Either array may be on the host or on the device. The copy is done when this returns.
  template <class T>
  T* copy(T* to, const T* from, int64_t size) const {
    if (size > 0) check(cudaMemcpyAsync(to, from, size * sizeof(T), cudaMemcpyDefault, stream_));
    check(cudaStreamSynchronize(stream_));
    return to;
  }
  template <class T>
  std::vector<T> download(const T* from, int64_t size) const {
    std::vector<T> values(size);
    copy(values.data(), from, size);
    return values;
  }

  // Runs work(0) to work(count - 1), each in a thread of its own.
  template <class Work>
  void for_each(int64_t count, Work work) const {
    constexpr int block = 128;
    if (count > 0) for_each_kernel<<<(count + block - 1) / block, block, 0, stream_>>>(count, work);
    check(cudaGetLastError());
  }

 private:
  const seedjudge_call* call_;
  cudaStream_t stream_;
  std::vector<void*> scratch_;
};
