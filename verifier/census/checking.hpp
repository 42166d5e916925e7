#pragma once

#include <functional>

#include "challenges/census/solution.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"

// Helpers that the verifiers of sweeps, class searches and graph lists share.
namespace seedjudge::census {

/// The number of chunks or units that a solver's self-check recomputes. A small job is recomputed in full instead.
inline constexpr std::uint64_t usual_sample = 128;

using Fault = std::optional<Rejection>;

/// Runs `check` on the indices in parallel, and returns the fault with the lowest index, whatever the thread count.
Fault first_fault(std::size_t count, std::string_view activity, const Context& context,
                  const std::function<Fault(std::size_t)>& check);

/// Adds the location to a fault, if there is one: `subject` is prefixed to its message, and `place` to its `where`.
Fault located(Fault fault, const Fact& place, const std::string& subject);
Fault located(Fault fault, std::size_t index, const Graph& graph, std::string_view part);

Verdict refuse_other_instance();

/// The units of a job that the verifier recomputes. `noun` names them in the evidence, such as "chunks". If `is_small`
/// is set, a self-check recomputes them all.
class Sample {
 public:
  Sample(std::size_t units, std::string noun, bool is_small, const Seed& entropy, const Context& context);

  /// A rejection for the first unit in which `redo` finds a fault, if there is one.
  [[nodiscard]] Verdict check(std::string_view activity, const std::function<Fault(std::size_t unit)>& redo) const;
  /// The verdict on a solution that passed. `proved` says what its certificates prove, and `claim` what rests on the
  /// sample.
  [[nodiscard]] Verdict acceptance(Facts metrics, const std::string& proved, std::string_view claim) const;

 private:
  std::vector<std::uint32_t> drawn_;
  std::size_t units_;
  std::string noun_;
  Context context_;
};

Verdict verify_kind(const Sweep& sweep, const SweepResult& result, const Seed& entropy, const Context& context);
Verdict verify_kind(const ClassSearch& search, const ClassList& list, const Seed& entropy, const Context& context);

}  // namespace seedjudge::census
