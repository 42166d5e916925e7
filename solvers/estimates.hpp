#pragma once

#include <functional>

#include "challenges/challenge.hpp"

namespace seedjudge {

/// The approximate cost of a step. It is computed, not measured, so that a job gets the same device every time.
struct Estimate {
  Seconds on_one_core{};
  double copied_bytes = 0;  ///< To and from a GPU, if the step runs there.

  /// Whether `threads` CPU threads would take longer than starting a GPU and copying the data.
  [[nodiscard]] bool is_worth_a_gpu(unsigned threads) const;
};

/// `--device auto` uses these estimates to keep a step on the CPU if it finishes sooner there. A step without an
/// estimate runs on the GPU.
template <class Instance>
struct Estimates {
  /// The track has already been validated.
  std::function<Estimate(const Settings& track)> generating;
  /// Set this only if the best CPU solver and the best GPU solver give the same solution.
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
