#include "common/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <new>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

constexpr std::size_t huge_page_bytes = 2 << 20;

/// The number after `label` in one of the kernel's files, or the first one if the label is empty.
std::size_t number_in(const char* path, std::string_view label, std::size_t fallback) {
  std::ifstream file{path};
  for (std::string word; word != label && file >> word;) continue;
  std::size_t number = 0;
  return file >> number ? number : fallback;
}

std::size_t available_memory() {
  constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  constexpr std::size_t kib = 1024;
  const auto left = [](std::size_t limit, std::size_t used) { return limit - std::min(limit, used); };
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(
      {kib * number_in("/proc/meminfo", "MemAvailable:", unlimited / kib),
       left(number_in("/sys/fs/cgroup/memory.max", "", unlimited), number_in("/sys/fs/cgroup/memory.stat", "anon", 0)),
       left(address_space.rlim_cur, kib * number_in("/proc/self/status", "VmSize:", 0))});
}

}  // namespace

void require_memory(std::size_t bytes, std::string_view what) {
  // Asking the kernel takes longer than a small job does.
  constexpr std::size_t negligible = 32 << 20;
  if (bytes < negligible) return;
  if (const std::size_t available = available_memory(); bytes > available)
    throw MachineError{concat(what, " needs ", bytes, " bytes of memory, but only ", available, " are available")};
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
