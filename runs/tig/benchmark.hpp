#pragma once

#include <span>

#include "challenges/challenge.hpp"

namespace seedjudge::tig {

/// TIG's lowest quality, which stands for an invalid solution in a bundle.
inline constexpr std::int64_t lowest_quality = -10'000'000;

/// The settings name a challenge of TIG's other than hypergraph partitioning.
struct UnknownChallenge : InputError {
  using InputError::InputError;
};

/// TIG's settings and random text, from which every nonce's instance follows.
class Benchmark {
 public:
  /// `settings` is the name of a file if it ends in .json, and otherwise the JSON itself. Throws InputError.
  Benchmark(const std::string& settings, std::string rand_hash);

  /// Canonical JSON.
  [[nodiscard]] const std::string& settings() const { return settings_; }
  [[nodiscard]] const std::string& rand_hash() const { return rand_hash_; }
  [[nodiscard]] Seed seed(std::uint64_t nonce) const;
  /// The track of our hypergraph challenge. Throws UnknownChallenge, or InputError for a bad track.
  [[nodiscard]] Settings track() const;

 private:
  std::string settings_;
  std::string challenge_id_;
  std::string track_id_;
  std::string rand_hash_;
};

/// A bundle's score. For an even count it is the mean of the middle two, rounded toward zero. It needs at least one
/// quality.
std::int64_t bundle_median(std::span<const std::int64_t> qualities);

}  // namespace seedjudge::tig
