#include "common/system/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <new>

#include "common/error.hpp"
#include "common/system/control_group.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

constexpr std::size_t huge_page_bytes = 2 << 20;

std::size_t available_memory() {
  constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  constexpr std::size_t kib = 1024;
  const auto left = [](std::size_t limit, std::size_t used) { return limit - std::min(limit, used); };
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({kib * kernel_figure("/proc/meminfo", "MemAvailable:", unlimited / kib), control_group_memory().left,
                   left(address_space.rlim_cur, kib * kernel_figure("/proc/self/status", "VmSize:", 0))});
}

}  // namespace

void require_memory(std::size_t bytes, std::string_view what) {
  // Asking the kernel takes longer than a small job does.
  constexpr std::size_t negligible = 32 << 20;
  if (bytes < negligible) return;
  if (const std::size_t available = available_memory(); bytes > available)
    throw MachineError{ErrorCode::out_of_memory,
                       formatted("{} needs {} bytes of memory, but only {} are available", what, bytes, available)};
}

std::shared_ptr<void> allocate_zeros(std::size_t bytes) {
  if (bytes < huge_page_bytes) {
    void* block = std::calloc(std::max<std::size_t>(bytes, 1), 1);
    if (block == nullptr) throw std::bad_alloc{};
    return {block, std::free};
  }
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc{};
  madvise(block, bytes, MADV_HUGEPAGE);
  return {block, [bytes](void* start) { munmap(start, bytes); }};
}

}  // namespace seedjudge
