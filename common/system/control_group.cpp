#include "common/system/control_group.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "common/system/machine.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

bool lists_memory(std::string_view controllers) {
  return std::ranges::count(pieces_of(controllers, ","), "memory") > 0;
}

/// The process's group, from a line such as "0::/user.slice" in version 2, or "4:memory:/slurm/job_7" in version 1.
std::filesystem::path own_group(const std::filesystem::path& root, bool in_version_2) {
  std::ifstream groups{root / "proc/self/cgroup"};
  for (std::string id, controllers, group;
       std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);)
    if (in_version_2 ? controllers.empty() : lists_memory(controllers)) return group;
  return {};
}

void tighten(GroupMemory& memory, const std::filesystem::path& group, bool in_version_2) {
  const std::uint64_t limit =
      kernel_figure((group / (in_version_2 ? "memory.max" : "memory.limit_in_bytes")).c_str(), "", UINT64_MAX);
  if (limit == UINT64_MAX) return;
  const auto used_as = [&](const char* label) { return kernel_figure((group / "memory.stat").c_str(), label, 0); };
  const std::uint64_t used =
      in_version_2 ? used_as("anon") + used_as("shmem") : used_as("total_rss") + used_as("total_shmem");
  memory.limit = std::min(memory.limit, limit);
  memory.left = std::min(memory.left, limit - std::min(limit, used));
}

}  // namespace

GroupMemory control_group_memory(const std::filesystem::path& root) {
  GroupMemory memory;
  std::ifstream mounts{root / "proc/self/mountinfo"};
  // A line reads: ID PARENT DEVICE TOP-GROUP FOLDER OPTIONS... - TYPE SOURCE CONTROLLERS
  for (std::string line; std::getline(mounts, line);) {
    const bool in_version_2 = line.find(" - cgroup2 ") != std::string::npos;
    if (!in_version_2 && line.find(" - cgroup ") == std::string::npos) continue;
    const std::vector<std::string> fields = pieces_of(line, " ");
    if (!in_version_2 && !lists_memory(fields.back())) continue;
    // A container is shown only its own branch of the tree.
    const std::filesystem::path branch = own_group(root, in_version_2).lexically_relative(fields.at(3));
    if (branch.empty() || *branch.begin() == "..") continue;
    std::filesystem::path group = root / std::filesystem::path{fields.at(4)}.relative_path();
    tighten(memory, group, in_version_2);
    for (const std::filesystem::path& name : branch) tighten(memory, group /= name, in_version_2);
  }
  return memory;
}

std::uint64_t machine_memory() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

std::uint64_t usable_memory() {
  static const std::uint64_t bytes = std::min(machine_memory(), control_group_memory().limit);
  return bytes;
}

}  // namespace seedjudge
