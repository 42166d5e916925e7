#pragma once

#include "solvers/solver.hpp"

namespace seedjudge {

/// Forwards progress reports until the time limit passes, and then throws SolverError.
class Deadline : public Progress {
 public:
  Deadline(Seconds limit, Progress& progress) : limit_{limit}, progress_{progress} {}

  void update(std::string_view activity, double fraction) override {
    heartbeat();
    progress_.update(activity, fraction);
  }
  void heartbeat() override {
    if (stopwatch_.elapsed() > limit_)
      throw SolverError{ErrorCode::time_limit, "the time limit passed before the exact answer was found"};
  }
  void warn(std::string_view message) override { progress_.warn(message); }

 private:
  Stopwatch stopwatch_;
  Seconds limit_;
  Progress& progress_;
};

/// Wraps a solver that has no partial answer, so that it throws at its first progress report after the time limit.
template <class Solve>
auto giving_up_in_time(Solve solve) {
  return [solve](const auto& instance, const SolveRequest& request) {
    if (!request.time_limit) return solve(instance, request);
    Deadline deadline{*request.time_limit, request.context.progress};
    const Context timed{request.context.threads, request.context.device, deadline};
    return solve(instance, {timed, request.settings, request.seed, request.time_limit, request.cache, request.on_save});
  };
}

}  // namespace seedjudge
