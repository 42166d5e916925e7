#pragma once

#include <exception>

#include "arena/runner.hpp"

namespace seedjudge {

/// A request that has been resolved, once: its track, solver and files have passed every check that needs no instance.
/// Several threads may execute one plan at once.
class Plan {
 public:
  /// It leaves the GPU alone. Throws InputError, or MachineError if the solver needs a sandbox and there can be none.
  Plan(Request request, std::optional<Device> demanded);

  /// Its solver's isolation hides the output and the private paths.
  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const InstanceSource& source() const { return source_; }
  [[nodiscard]] const AnyChallenge& challenge() const { return request_.instance.challenge; }
  /// The instance's files, and those that the solver's settings name.
  [[nodiscard]] std::vector<std::filesystem::path> input_files() const;

  /// The solver that runs once the device is settled, and until then the one that a GPU would get.
  [[nodiscard]] Runner& runner() const { return *runner_; }
  /// Whether the solver will take a GPU, as far as that can be told before there is an instance.
  [[nodiscard]] bool expects_gpu(unsigned threads) const;

  /// Chooses one device for all instances, as a series of them needs, and starts the GPU if the solver uses it. Throws
  /// MachineError if a GPU is demanded and none can be used.
  Device settle_device();
  /// The solver for one instance, with its device started. Unless the device is settled, an instance that is too small
  /// to repay the start of a GPU stays on the CPU.
  [[nodiscard]] Runner& runner_for(const AnyInstance& instance, Device made_on, unsigned threads) const;

  /// How far so many answers are recounted, unless the user has `chosen`. A linked solver checks itself on a sample,
  /// and an external one's answers are recounted in full. Throws InputError if that would cost too much.
  [[nodiscard]] Recount recount_for(const AnyInstance& instance, Recount chosen, std::uint64_t answers = 1) const;

 private:
  [[nodiscard]] bool size_decides_device() const;
  [[nodiscard]] const std::shared_ptr<Runner>& start(bool wants_gpu) const;

  Request request_;
  InstanceSource source_;
  std::optional<Device> demanded_;
  std::shared_ptr<Runner> runner_;
  /// While the device is open, one of these says what happens on the CPU: another solver runs, or none takes the
  /// request.
  std::shared_ptr<Runner> cpu_runner_;
  std::exception_ptr cpu_refusal_;
};

}  // namespace seedjudge
