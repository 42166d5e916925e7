#include "runs/cluster/gpu_workers.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/cluster/ranks.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge::runs {
namespace {

constexpr const char* visible_gpus = "CUDA_VISIBLE_DEVICES";

/// A child's answer starts with one of these, which is followed by its count or by an encoded error.
constexpr char done_mark = 'd';
constexpr char error_mark = 'e';

std::string answer_of(const std::function<std::uint64_t()>& work) try {
  return formatted("{}{}", done_mark, work());
} catch (const std::exception&) {
  return error_mark + encode_current_error();
}

std::pair<pid_t, Descriptor> start_child(const std::function<std::uint64_t()>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_file_error("make", "a pipe");
  Descriptor reading{ends[0]};
  const Descriptor writing{ends[1]};
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw MachineError{ErrorCode::process_failed, "cannot start a process for each GPU"};
  if (child > 0) return {child, std::move(reading)};
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() == parent) write_all(writing, answer_of(work), "a pipe");
  _exit(0);
}

std::uint64_t await_child(pid_t child, const Descriptor& pipe, const std::string& name) {
  std::string answer;
  std::array<char, 4096> piece{};
  for (ssize_t count = 0; (count = read(pipe.number(), piece.data(), piece.size())) > 0;)
    answer.append(piece.data(), count);
  waitpid(child, nullptr, 0);
  if (answer.empty())
    throw MachineError{ErrorCode::process_failed,
                       formatted("the process for {} died; run the command again to resume", name)};
  if (answer.front() == done_mark) return std::stoull(answer.substr(1));
  try {
    throw_encoded_error(answer.substr(1));
  } catch (const MachineError& error) {
    throw MachineError{error, formatted("{}: {}", name, error.what())};
  }
}

std::uint64_t count_gpus() {
  int count = 0;
#if SEEDJUDGE_HAS_CUDA
  if (cudaGetDeviceCount(&count) != cudaSuccess) return 0;
#endif
  return count;
}

std::vector<std::string> candidate_gpus() {
  if (const auto listed = system_environment(visible_gpus)) return pieces_of(*listed, ",");
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator{"/dev", ignored}) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") && name.find_first_of("0123456789") == std::string_view{"nvidia"}.size())
      names.push_back(std::to_string(names.size()));
  }
  return names;
}

}  // namespace

std::vector<std::string> usable_gpus() {
  std::vector<std::string> names = candidate_gpus();
  // Asking the driver takes a while, and a process that has asked cannot fork a user of CUDA.
  if (names.size() > 1) {
    const auto [child, pipe] = start_child(count_gpus);
    names.resize(std::min<std::size_t>(names.size(), await_child(child, pipe, "counting GPUs")));
  }
  return names;
}

void see_only_gpu(const std::string& gpu) { setenv(visible_gpus, gpu.c_str(), /*replace=*/1); }

GpuWorkers::GpuWorkers(std::span<const std::string> gpus, const std::function<std::uint64_t(std::size_t)>& work) {
  if (gpus.size() < 2) return;
  for (std::size_t index = 1; index < gpus.size(); ++index) {
    see_only_gpu(gpus[index]);
    auto [process, answer] = start_child([&] { return work(index); });
    workers_.push_back({gpus[index], process, std::move(answer)});
  }
  see_only_gpu(gpus.front());
}

GpuWorkers::~GpuWorkers() {
  for (const Worker& worker : workers_) {
    kill(worker.process, SIGKILL);
    waitpid(worker.process, nullptr, 0);
  }
}

std::uint64_t GpuWorkers::wait() {
  std::uint64_t sum = 0;
  std::exception_ptr failure;
  for (const Worker& worker : std::exchange(workers_, {})) {
    try {
      sum += await_child(worker.process, worker.answer, "GPU " + worker.gpu);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return sum;
}

}  // namespace seedjudge::runs
