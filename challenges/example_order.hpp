#pragma once

#include <algorithm>

#include "challenges/registry.hpp"

namespace seedjudge {

/// In the order in which examples show them. Those ranked by quality lead, as a first solve then gives a score to beat.
inline std::vector<const AnyChallenge*> example_challenges() {
  std::vector<const AnyChallenge*> challenges = all_challenges();
  std::stable_partition(challenges.begin(), challenges.end(),
                        [](const AnyChallenge* challenge) { return challenge->info().ranking == Ranking::quality; });
  return challenges;
}

}  // namespace seedjudge
