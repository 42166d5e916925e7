#pragma once

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>

#include "common/gpu/device.hpp"
#include "common/system/threads.hpp"

// The facts that a benchmark records about the machine. Start the GPU before asking about it.
namespace seedjudge {

/// The processor's model, or the GPU's with its CUDA versions.
std::string model_of(Device device);
std::string operating_system();
/// Whether NVIDIA's driver is installed and shows a GPU, even one that this program cannot use.
bool has_visible_gpu();

/// Bytes read plus bytes written per second, in a copy within the device's memory that is larger than its caches.
double measure_copy_rate(Device device, ThreadPool& threads);

/// The number after `label` in one of the kernel's files, or the first one if the label is empty.
inline std::size_t kernel_figure(const char* path, std::string_view label, std::size_t fallback) {
  std::ifstream file{path};
  for (std::string word; word != label && file >> word;) continue;
  std::size_t number = 0;
  return file >> number ? number : fallback;
}

}  // namespace seedjudge
