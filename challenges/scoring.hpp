#pragma once

#include <optional>
#include <string_view>

#include "common/quality.hpp"

namespace seedjudge {

/// What decides which of two valid solutions is better.
enum class Ranking { quality, time };

constexpr std::string_view name_of(Ranking ranking) { return ranking == Ranking::quality ? "quality" : "time"; }

/// Which of two qualities is the better one.
enum class Better { more, less };

constexpr std::string_view name_of(Better better) { return better == Better::more ? "more" : "less"; }

/// Turns a quality into a merit, of which more is always better. It is its own inverse.
constexpr double oriented(double number, Better better) { return better == Better::more ? number : 0 - number; }

/// How a challenge's results are ranked.
struct Scoring {
  Ranking ranking = Ranking::quality;
  Better better = Better::more;
  /// What a failure counts as in a score. Without it, that is the worst quality there can be.
  std::optional<Quality> worst;

  bool operator==(const Scoring&) const = default;
};

}  // namespace seedjudge
