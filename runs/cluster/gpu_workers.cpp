#include "runs/cluster/gpu_workers.hpp"

#include <unistd.h>

#include <algorithm>

#include "common/files/read_to_end.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/cluster/ranks.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#endif

namespace seedjudge::runs {
namespace {

constexpr const char* counting_order = "count";

/// A worker writes its answer to this descriptor: a mark, and then its number or an encoded error.
constexpr int answer_descriptor = 3;
constexpr char done_mark = 'd';
constexpr char error_mark = 'e';

Launch launch_of(const std::vector<std::string>& command, const Variables& variables, const Descriptor& answer) {
  // A worker prints no report. But it must leave the same log out of a shared folder's fingerprint as its parent does.
  Launch launch{.arguments = command, .descriptors = {Launch::nothing, STDOUT_FILENO, STDERR_FILENO, answer.number()}};
  for (const auto& [name, value] : variables) launch.environment[name] = value;
  return launch;
}

[[noreturn]] void answer_and_exit(const std::string& answer) {
  write_all(Descriptor{answer_descriptor}, answer, "the pipe to the parent process");
  std::_Exit(0);
}

std::uint64_t count_gpus() {
  int count = 0;
#if SEEDJUDGE_HAS_CUDA
  if (cudaGetDeviceCount(&count) != cudaSuccess) return 0;
#endif
  return count;
}

std::vector<std::string> candidate_gpus() {
  if (const auto listed = system_environment(visible_gpus_variable)) return pieces_of(*listed, ",");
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

GpuWorkers::Worker::Worker(const std::vector<std::string>& command, std::string name, const Variables& variables)
    : name_{std::move(name)}, process_{launch_of(command, variables, answer_.writing)} {
  answer_.writing = {};
}

std::uint64_t GpuWorkers::Worker::await_answer() {
  constexpr std::size_t longest_answer = 1 << 20;
  const std::string answer{read_to_end(answer_.reading, "the answer for " + name_, longest_answer).bytes()};
  process_.wait();
  if (answer.empty())
    throw MachineError{ErrorCode::process_failed,
                       formatted("the process for {} died; run the command again to resume", name_)};
  if (answer.front() == done_mark) return std::stoull(answer.substr(1));
  try {
    throw_encoded_error(answer.substr(1));
  } catch (const MachineError& error) {
    throw MachineError{error, formatted("{}: {}", name_, error.what())};
  }
}

std::vector<std::string> usable_gpus(const std::vector<std::string>& command) {
  std::vector<std::string> names = candidate_gpus();
  if (names.size() < 2) return names;
  GpuWorkers::Worker counter{command, "counting GPUs", {{gpu_worker_variable, counting_order}}};
  names.resize(std::min<std::size_t>(names.size(), counter.await_answer()));
  return names;
}

GpuWorkers::GpuWorkers(std::span<const std::string> gpus, const std::vector<std::string>& command) {
  for (std::size_t index = 1; index < gpus.size(); ++index)
    workers_.emplace_back(
        command, "GPU " + gpus[index],
        Variables{{gpu_worker_variable, formatted("{}/{}", index, gpus.size())}, {visible_gpus_variable, gpus[index]}});
}

std::uint64_t GpuWorkers::wait() {
  std::uint64_t sum = 0;
  std::exception_ptr failure;
  // In a sweep, each run asks, and only the first has anything to wait for.
  for (; !workers_.empty(); workers_.pop_front()) {
    try {
      sum += workers_.front().await_answer();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  return sum;
}

bool is_gpu_worker() { return !environment_variable(gpu_worker_variable).empty(); }

void serve_as_gpu_worker(const std::function<void()>& command) {
  if (environment_variable(gpu_worker_variable) == counting_order) end_gpu_worker(count_gpus());
  try {
    command();
    throw InputError{ErrorCode::bad_value,
                     formatted("{} is set, but this command has no workers", gpu_worker_variable)};
  } catch (const std::exception&) {
    answer_and_exit(error_mark + encode_current_error());
  }
}

Shard gpu_worker_slice() { return parse_shard(environment_variable(gpu_worker_variable)); }

void end_gpu_worker(std::uint64_t answer) { answer_and_exit(formatted("{}{}", done_mark, answer)); }

}  // namespace seedjudge::runs
