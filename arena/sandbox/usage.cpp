#include "arena/sandbox/usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t kib = 1024;

/// The figure in a line such as "VmRSS:  12 kB", or 0 if the line has another label.
std::uint64_t figure_in(const std::string& line, std::string_view label) {
  return line.starts_with(label) ? std::strtoull(line.c_str() + label.size(), nullptr, 10) : 0;
}

pid_t number_of(const fs::path& process) { return std::atoi(process.filename().c_str()); }

struct Status {
  fs::path folder;
  pid_t parent = 0;
  std::uint64_t threads = 0;
  std::uint64_t resident = 0;
  std::uint64_t other = 0;  ///< Swapped out, in page tables or in huge pages that were set aside.
};

Status status_in(const fs::path& folder) {
  Status status{folder};
  std::ifstream file{folder / "status"};
  for (std::string line; std::getline(file, line);) {
    status.parent += static_cast<pid_t>(figure_in(line, "PPid:"));
    status.threads += figure_in(line, "Threads:");
    status.resident += kib * figure_in(line, "VmRSS:");
    for (const char* label : {"VmSwap:", "VmPTE:", "HugetlbPages:"}) status.other += kib * figure_in(line, label);
  }
  return status;
}

Status status_of(const fs::path& process) {
  Status status = status_in(process);
  // Once the main thread has ended, only the other threads' status files report the memory.
  if (status.resident == 0 && status.threads > 1)
    for (const fs::path& thread : processes_in(process / "task"))
      if (Status other = status_in(thread); other.resident > 0) return other;
  return status;
}

/// The process's share of the pages that no file backs.
std::uint64_t own_bytes(const Status& status) {
  std::ifstream file{status.folder / "smaps"};
  if (!file) return status.resident;
  std::uint64_t total = 0;
  std::uint64_t share = 0;
  bool is_shared_memory = false;
  for (std::string line; std::getline(file, line);) {
    if (line.find('-') < line.find(' ')) {
      is_shared_memory = line.find(" /dev/zero") != std::string::npos || line.find(" [anon_shmem") != std::string::npos;
    } else if (line.starts_with("Pss:")) {
      share = figure_in(line, "Pss:");
    } else if (line.starts_with("Anonymous:")) {
      total += is_shared_memory ? share : std::min(share, figure_in(line, "Anonymous:"));
    }
  }
  return kib * total;
}

}  // namespace

std::vector<fs::path> processes_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code gone;  // Processes end while they are being listed, which is no error.
  for (fs::directory_iterator entry{folder, gone}; entry != fs::directory_iterator{}; entry.increment(gone))
    if (number_of(*entry) > 0) found.push_back(entry->path());
  return found;
}

std::vector<fs::path> processes_of_session(pid_t session) {
  std::vector<fs::path> found = processes_in("/proc");
  std::erase_if(found, [&](const fs::path& process) { return getsid(number_of(process)) != session; });
  return found;
}

std::vector<fs::path> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, fs::path> children;
  for (const fs::path& process : processes_in("/proc")) children.emplace(status_in(process).parent, process);
  std::vector<fs::path> found{fs::path{"/proc"} / std::to_string(ancestor)};
  for (std::size_t i = 0; i < found.size(); ++i)
    while (auto child = children.extract(number_of(found[i]))) found.push_back(std::move(child.mapped()));
  return found;
}

Usage usage_of(const std::vector<fs::path>& folders, std::uint64_t allowance) {
  std::vector<Status> processes(folders.size());
  std::ranges::transform(folders, processes.begin(), status_of);
  Usage usage;
  for (const Status& status : processes) {
    usage.threads += status.threads;
    usage.bytes += status.resident + status.other;
  }
  if (usage.bytes <= allowance) return usage;
  usage.bytes = 0;
  for (const Status& status : processes) usage.bytes += own_bytes(status) + status.other;
  return usage;
}

}  // namespace seedjudge::sandbox
