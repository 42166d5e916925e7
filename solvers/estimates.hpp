#pragma once

#include <functional>

#include "challenges/challenge.hpp"

namespace seedjudge {

/// Roughly what a step costs. No clock is read for it, so that a job takes the same device each time.
struct Estimate {
  Seconds on_one_core{};
  double copied_bytes = 0;  ///< To and from a GPU, if the step runs there.

  /// Whether the threads would take longer than a GPU needs to start and to copy.
  [[nodiscard]] bool is_worth_a_gpu(unsigned threads) const;
};

/// By these, `--device auto` leaves the GPU alone for a step that the CPU ends sooner. A step without one gets the GPU.
template <class Instance>
struct Estimates {
  /// The track has been checked.
  std::function<Estimate(const Settings& track)> generating;
  /// Only if the best solvers of the two devices give the same solution.
  std::function<Estimate(const Instance&)> solving;
  /// A guess at `solving` from the bytes of the input files, so that the GPU can start while they are read.
  std::function<Estimate(double bytes)> solving_files = [](double /*bytes*/) { return Estimate{}; };
};

void register_estimates(std::string_view challenge, Estimates<AnyInstance> estimates);
const Estimates<AnyInstance>& estimates_of(std::string_view challenge);

/// A constant of this type at namespace scope gives a challenge its estimates.
template <Challenge C>
struct EstimatesRegistration {
  explicit EstimatesRegistration(const Estimates<typename C::Instance>& typed) {
    Estimates<AnyInstance> any{.generating = typed.generating, .solving_files = typed.solving_files};
    if (typed.solving)
      any.solving = [typed](const AnyInstance& instance) { return typed.solving(instance.as<typename C::Instance>()); };
    register_estimates(C::name, std::move(any));
  }
};

}  // namespace seedjudge
