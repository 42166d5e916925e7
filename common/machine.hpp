#pragma once

#include <string>

#include "common/device.hpp"
#include "common/threads.hpp"

// What a benchmark records of the machine. The GPU must have been started before it is asked about.
namespace seedjudge {

/// The processor's model, or the GPU's with its CUDA versions.
std::string model_of(Device device);
std::string operating_system();
/// Whether NVIDIA's driver is installed and shows a GPU, be it of use or not.
bool has_visible_gpu();

/// Bytes read plus bytes written per second, in a copy within the device's memory that is larger than its caches.
double measure_copy_rate(Device device, ThreadPool& threads);

}  // namespace seedjudge
