#include "common/gpu/device.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/error.hpp"
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge {

std::optional<std::string> why_no_gpu() {
#if SEEDJUDGE_HAS_CUDA
  static const auto reason = []() -> std::optional<std::string> {
    try {
      gpu::start();
      return std::nullopt;
    } catch (const MachineError& error) {
      return error.what();
    }
  }();
  return reason;
#else
  return "this program was built without the CUDA Toolkit";
#endif
}

}  // namespace seedjudge
