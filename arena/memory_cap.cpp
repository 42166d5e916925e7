#include "arena/memory_cap.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <mutex>

#include "common/system/machine.hpp"

namespace seedjudge {
namespace {

void change_allowance(std::int64_t change) {
  static std::mutex mutex;
  static std::uint64_t allowance = 0;
  static std::uint64_t before = 0;
  static rlimit original{};
  const std::lock_guard lock{mutex};
  if (allowance == 0) {
    getrlimit(RLIMIT_DATA, &original);
    before = kernel_figure("/proc/self/status", "VmData:", 0) << 10;
  }
  allowance += change;
  rlimit limit = original;
  if (allowance > 0) limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, before + allowance);
  setrlimit(RLIMIT_DATA, &limit);
}

}  // namespace

MemoryCap::MemoryCap(std::uint64_t bytes) : bytes_{bytes} { change_allowance(static_cast<std::int64_t>(bytes_)); }

MemoryCap::~MemoryCap() { change_allowance(-static_cast<std::int64_t>(bytes_)); }

}  // namespace seedjudge
