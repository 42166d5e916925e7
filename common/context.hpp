#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "common/gpu/device.hpp"
#include "common/progress.hpp"
#include "common/system/threads.hpp"

namespace seedjudge {

/// How much a verifier computes again of a solution that has no certificate, such as a count.
struct Recount {
  enum class Scope {
    affordable,  ///< Every unit. The judge refuses the job if that would take too long.
    all,         ///< Every unit, whatever it costs.
    self_check,  ///< The verifier's usual sample, which in a small job is every unit.
    sample,      ///< `number` units, drawn at random.
    one_unit,    ///< The unit `number` alone, counted from the instance's first.
  };

  Scope scope = Scope::affordable;
  std::uint64_t number = 0;

  static constexpr Recount all() { return {Scope::all}; }
  static constexpr Recount self_check() { return {Scope::self_check}; }
  static constexpr Recount sample_of(std::uint64_t units) { return {Scope::sample, units}; }
  static constexpr Recount only(std::uint64_t unit) { return {Scope::one_unit, unit}; }

  /// The recount for a linked solver's answer: a self-check, unless the user has chosen another scope.
  [[nodiscard]] constexpr Recount or_self_check() const { return scope == Scope::affordable ? self_check() : *this; }

  /// How many of `units` to recount, for a verifier whose self-check takes `usual`.
  [[nodiscard]] constexpr std::uint64_t size(std::uint64_t units, std::uint64_t usual) const {
    if (scope == Scope::affordable || scope == Scope::all) return units;
    return std::min(units, scope == Scope::self_check ? usual : scope == Scope::sample ? number : 1);
  }
};

/// The resources that a piece of work may use. None of them may change an instance, a hash or the verdict on a correct
/// solution.
struct Context {
  ThreadPool& threads;
  Device device = Device::cpu;
  Progress& progress = Progress::silent();
  Recount recount;
};

}  // namespace seedjudge
