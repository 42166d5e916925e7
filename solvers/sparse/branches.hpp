#pragma once

#include <array>

#include "common/gpu/cuda.hpp"

namespace seedjudge::sparse {

/// Streams for kernels that do not depend on each other, so that one's last long blocks leave no multiprocessor idle.
/// The thread's own stream waits for them when this goes, and their buffers must last until then.
class Branches {
 public:
  Branches() { gpu::check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "creating a GPU event"); }
  Branches(const Branches&) = delete;
  Branches& operator=(const Branches&) = delete;
  ~Branches() {
    // A failure here stays with the runtime, and the next launch or copy reports it.
    for (std::size_t i = 0; i < used_; ++i) link(streams()[i], nullptr);
    cudaEventDestroy(event_);
  }

  /// A stream that follows what the thread has queued so far.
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
