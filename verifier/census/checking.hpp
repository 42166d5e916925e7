#pragma once

#include <functional>

#include "challenges/census/solution.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"

// What the verifiers of the three kinds of instance share.
namespace seedjudge::census {

/// How many chunks or units a self-check recomputes, unless the job is small enough for all.
inline constexpr std::uint64_t usual_sample = 128;

using Fault = std::optional<Rejection>;

/// The fault of the lowest index that has one, whatever the threads do.
Fault first_fault(std::size_t count, std::string_view activity, const Context& context,
                  const std::function<Fault(std::size_t)>& check);

/// Says whose fault it is: `subject` begins the message, and `place` the location.
Fault located(Fault fault, const Fact& place, const std::string& subject);
Fault located(Fault fault, std::size_t index, const Graph& graph, std::string_view part);

Verdict refuse_other_instance();

/// Which of a job's units to do again. `noun` is what they are called, and a self-check takes all of a small job.
class Sample {
 public:
  Sample(std::size_t units, std::string noun, bool is_small, const Seed& entropy, const Context& context);

  /// A rejection for the first unit in which `redo` finds a fault, if there is one.
  [[nodiscard]] Verdict check(std::string_view activity, const std::function<Fault(std::size_t unit)>& redo) const;
  /// For a solution that passed. `claim` is what the sample supports.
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
