#pragma once

#include "python/native/options.hpp"

namespace seedjudge::python {

/// Which thread does a call's work.
enum class Worker {
  /// The caller's, and never on a GPU.
  cpu_only,
  /// The caller's where it can be, since waking another would cost more than a small job. It answers Ctrl-C whenever it
  /// reports progress or waits.
  quickest,
  /// One of ours, while the caller only watches. It is for long work, which then never waits for the GIL.
  other,
  /// The caller's, whatever the device, because the work uses the caller's Python function or matrices on the GPU.
  caller,
};

/// Runs `work` without the GIL, on the threads and device that the options ask for. It shows the progress, passes on
/// warnings, and stops the work if a signal's handler raises an exception, which it then throws.
void perform(const Options& options, Worker worker, const std::function<void(const Resources&)>& work);

template <class Work>
auto computed(const Options& options, Worker worker, const Work& work) {
  std::optional<std::invoke_result_t<Work, const Resources&>> result;
  perform(options, worker, [&](const Resources& resources) { result.emplace(work(resources)); });
  return std::move(result).value();
}

/// The challenge that the options name. If that is a folder, its programs may run from now on.
const AnyChallenge& challenge_of(const Options& options);

/// The worker for a call that runs the solver which the options name.
Worker worker_for_solver(const Options& options, Worker usual);

/// Call it once, when the module is imported.
void prepare_for_calls();

}  // namespace seedjudge::python
