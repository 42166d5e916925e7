#pragma once

#include <cstring>

#include "runs/compare/comparison.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::test {

/// Result i is of instance i, took a second, and is a crash if its quality is `failed_merit`.
inline ComparedRun entrant_with(std::string name, const std::vector<double>& qualities) {
  ComparedRun entrant{.name = std::move(name), .results = std::vector<InstanceResult>(qualities.size())};
  for (std::uint64_t i = 0; i < qualities.size(); ++i) {
    InstanceResult& result = entrant.results[i] = {.nonce = i, .seconds = Seconds{1}};
    std::memcpy(result.instance.bytes.data(), &i, sizeof i);
    if (qualities[i] == failed_merit)
      result.fault = "crashed";
    else
      result.quality = std::llround(qualities[i]);
  }
  return entrant;
}

inline ComparedRun timed_entrant(std::string name, std::size_t instances, Seconds each) {
  ComparedRun entrant = entrant_with(std::move(name), std::vector<double>(instances));
  for (InstanceResult& result : entrant.results) result.seconds = each;
  return entrant;
}

}  // namespace seedjudge::test
