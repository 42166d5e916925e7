#include "contest/worker/machine.hpp"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <fstream>
#include <map>
#include <set>

#include "arena/device_choice.hpp"
#include "arena/sandbox/toolchains.hpp"
#include "common/report/figures.hpp"
#include "common/system/machine.hpp"
#include "common/system/search_path.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

/// As NVIDIA's tools write it.
std::string uuid_of_gpu() {
  std::string uuid = "GPU";
#if SEEDJUDGE_HAS_CUDA
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, 0), "reading the properties of the GPU");
  for (std::size_t at = 0; at < sizeof properties.uuid; ++at)
    uuid += formatted("{}{:02x}", at <= 10 && at % 2 == 0 && at != 2 ? "-" : "",
                      static_cast<unsigned char>(properties.uuid.bytes[at]));
#endif
  return uuid;
}

/// The device file of each GPU that the driver knows, by its UUID.
std::map<std::string, fs::path> gpu_device_files() {
  std::map<std::string, fs::path> files;
  std::error_code none;
  for (const fs::path& gpu : fs::directory_iterator{"/proc/driver/nvidia/gpus", none}) {
    std::map<std::string, std::string> facts;
    std::ifstream information{gpu / "information"};
    for (std::string label, value; std::getline(information, label, ':') && std::getline(information, value);)
      facts[label] = trim(value);
    files[facts["GPU UUID"]] = "/dev/nvidia" + facts["Device Minor"];
  }
  return files;
}

/// A folder serves as the lock, because any user may open one that another has made in /tmp.
Descriptor machine_lock(const std::string& name, int kind, const std::function<void()>& while_waiting) {
  const std::string path = formatted("/tmp/seedjudge-worker-{}.lock", name);
  if (mkdir(path.c_str(), ACCESSPERMS) == 0) chmod(path.c_str(), S_IRWXU | S_IRGRP | S_IROTH);
  Descriptor lock{open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)};
  if (!lock) throw_file_error("lock", path);
  while (flock(lock.number(), kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_file_error("lock", path);
    while_waiting();
  }
  return lock;
}

}  // namespace

WorkerMachine survey_machine(std::optional<Device> demanded, unsigned threads) {
  WorkerMachine machine{formatted("{}, {}", model_of(Device::cpu), pages::counted(threads, "thread"))};
  if (choose_device(demanded) == Device::cpu) return machine;
  // The driver's version is left out, so that an update does not make it another machine.
  const std::string model = model_of(Device::gpu);
  machine.hardware.insert(0, model.substr(0, model.find(" (driver")) + ", ");
  machine.gpu = uuid_of_gpu();
  // A slice of a GPU is not listed, and needs the device file of the whole.
  if (auto files = gpu_device_files(); files.erase(*machine.gpu) > 0)
    for (const auto& [uuid, file] : files) machine.other_gpus.push_back(file);
  return machine;
}

std::vector<fs::path> copies_of_seedjudge() {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  std::vector<fs::path> copies{program};
  if (exists(program.parent_path() / "CMakeCache.txt")) copies.push_back(program.parent_path());
  for (const fs::path folder : pieces_of(search_path(), ":")) copies.push_back(folder / "seedjudge");

  std::set<fs::path> roots = sandbox::toolchain_paths();
  roots.insert({"/usr", "/usr/local"});
  for (const fs::path& root : roots) {
    glob_t found{};
    glob(formatted("{}/{{,*/,lib/*/,{{,lib/,*/lib/}}python*/*-packages/,*/bin/}}{{,lib}}seedjudge*", root.native())
             .c_str(),
         GLOB_BRACE, nullptr, &found);
    copies.insert(copies.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  return copies;
}

MachineTurn::MachineTurn(const std::optional<std::string>& gpu, bool is_timed_on_cpu,
                         const std::function<void()>& while_waiting) {
  for (const auto& [name, kind] :
       {std::pair{gpu.value_or(""), LOCK_EX}, {"cpu", is_timed_on_cpu ? LOCK_EX : LOCK_SH}}) {
    if (name.empty()) continue;
    // Whoever waits holds the door, so that later jobs cannot pass for ever.
    const Descriptor door = machine_lock(name + "-door", LOCK_EX, while_waiting);
    locks_.push_back(machine_lock(name, kind, while_waiting));
  }
}

}  // namespace seedjudge::contest
