#include "common/gpu/device.hpp"

#if SEEDJUDGE_HAS_CUDA
#include <unistd.h>

#include "common/error.hpp"
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge {

std::optional<std::string> why_no_gpu() {
#if SEEDJUDGE_HAS_CUDA
  static const pid_t starter = getpid();
  static const auto reason = []() -> std::optional<std::string> {
    try {
      gpu::start();
      return std::nullopt;
    } catch (const MachineError& error) {
      return error.what();
    }
  }();
  if (!reason && getpid() != starter)
    return "this process was forked after its parent had started the GPU; start it by spawning instead";
  return reason;
#else
  return "this program was built without the CUDA Toolkit";
#endif
}

}  // namespace seedjudge
