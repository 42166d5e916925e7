#pragma once

#include "arena/request.hpp"
#include "common/report/document.hpp"

namespace seedjudge {

/// What trying a challenge's generator and verifier has shown.
struct SelfTest {
  struct Check {
    enum class State { passed, failed, skipped };

    std::string claim;
    State state = State::passed;
    std::string finding;
  };

  std::string subject;  ///< The challenge and the track.
  std::vector<Check> checks;

  [[nodiscard]] bool passed() const;
};

/// Checks that the request's seed repeats, and that the verifier rejects empty and senseless answers. If there is a
/// solver, its answer must be valid and gain nothing from damage. A program of the challenge that fails makes its check
/// fail. Throws InputError for a bad request.
SelfTest self_test(const Request& request, const Resources& resources);

report::Document report_of(const SelfTest& test);

}  // namespace seedjudge
