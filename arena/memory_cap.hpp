#pragma once

#include <cstdint>

namespace seedjudge {

/// While it lives, this process can allocate only so much more host memory; past that, allocation fails. Caps that
/// overlap add up. Unlike a limit on address space, it leaves CUDA working.
class MemoryCap {
 public:
  explicit MemoryCap(std::uint64_t bytes);
  ~MemoryCap();
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;

 private:
  std::uint64_t bytes_;
};

}  // namespace seedjudge
