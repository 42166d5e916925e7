#pragma once

#include <array>

#include "common/gpu/cuda.hpp"

namespace seedjudge::sparse {

/// Forks streams for independent kernels, so that one kernel's last long blocks leave no multiprocessor idle. The
/// destructor makes the thread's own stream wait for them, and their buffers must live until then.
class Branches {
 public:
  Branches() { gpu::check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "creating a GPU event"); }
  Branches(const Branches&) = delete;
  Branches& operator=(const Branches&) = delete;
  ~Branches() {
    // The CUDA runtime remembers an error here, and the next launch or copy reports it.
    for (std::size_t i = 0; i < used_; ++i) link(streams()[i], nullptr);
    cudaEventDestroy(event_);
  }

  /// Returns a stream whose work starts after everything that the thread has queued so far.
  cudaStream_t next() {
    cudaStream_t stream = streams().at(used_++);
    gpu::check(link(nullptr, stream), "ordering GPU streams");
    return stream;
  }

 private:
  using Streams = std::array<cudaStream_t, 10>;

  /// They last as long as the process.
  static const Streams& streams() {
    static const Streams all = [] {
      Streams created{};
      for (cudaStream_t& stream : created) gpu::check(cudaStreamCreate(&stream), "creating a GPU stream");
      return created;
    }();
    return all;
  }

  cudaError_t link(cudaStream_t earlier, cudaStream_t later) const {
    const cudaError_t status = cudaEventRecord(event_, earlier);
    return status == cudaSuccess ? cudaStreamWaitEvent(later, event_) : status;
  }

  cudaEvent_t event_ = nullptr;
  std::size_t used_ = 0;
};

}  // namespace seedjudge::sparse
