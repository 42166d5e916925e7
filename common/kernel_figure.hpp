#pragma once

#include <cstddef>
#include <fstream>
#include <string>
#include <string_view>

namespace seedjudge {

/// The number after `label` in one of the kernel's files, or the first one if the label is empty.
inline std::size_t kernel_figure(const char* path, std::string_view label, std::size_t fallback) {
  std::ifstream file{path};
  for (std::string word; word != label && file >> word;) continue;
  std::size_t number = 0;
  return file >> number ? number : fallback;
}

}  // namespace seedjudge
