#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/system/clock.hpp"

namespace seedjudge {

enum class Device { cpu, gpu };

constexpr std::string_view name_of(Device device) { return device == Device::gpu ? "gpu" : "cpu"; }

/// Why GPU code cannot run here, or nothing if it can. The first call starts the GPU's context.
std::optional<std::string> why_no_gpu();

/// What it took to get from inputs in the GPU's memory to a finished answer there.
struct DeviceCost {
  Seconds time;
  std::size_t peak_bytes = 0;  ///< Inputs, scratch space and answer.
};

}  // namespace seedjudge
