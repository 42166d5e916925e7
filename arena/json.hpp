#pragma once

#include <span>
#include <string>

#include "arena/bench/bench.hpp"
#include "arena/result.hpp"

// Each function gives one JSON object on one line. Bytes that are not UTF-8 become U+FFFD.
namespace seedjudge {

std::string report_json(const Result& report);
/// A fact named "metrics.cut" goes into the object "metrics".
std::string nested_json(const Facts& facts);
std::string bench_json(const BenchReport& report);
/// The challenges with their tracks, solvers and settings.
std::string catalogue_json(std::span<const AnyChallenge* const> challenges);
std::string facts_json(const Facts& facts);

/// An array of objects.
struct FactRows {
  std::string name;
  std::vector<Facts> rows;
};
std::string facts_json(const Facts& facts, std::span<const FactRows> arrays);

}  // namespace seedjudge
