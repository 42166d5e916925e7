#include "runs/tig/benchmark.hpp"

#include <algorithm>

#include "challenges/hypergraph/challenge.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "runs/tig/blake3.hpp"
#include "runs/tig/json_text.hpp"

namespace seedjudge::tig {

Benchmark::Benchmark(const std::string& settings, std::string rand_hash) : rand_hash_{std::move(rand_hash)} {
  const JsonObject given =
      names_json_file(settings) ? JsonObject::from_file(settings) : JsonObject{settings, "SETTINGS"};
  nlohmann::json known;
  for (const char* key : {"algorithm_id", "block_id", "challenge_id", "player_id", "track_id"})
    known[key] = given.text(key);
  settings_ = canonical_json(known);
  challenge_id_ = given.text("challenge_id");
  track_id_ = given.text("track_id");
}

Seed Benchmark::seed(std::uint64_t nonce) const {
  return Seed{blake3(formatted("{}_{}_{}", settings_, rand_hash_, nonce))};
}

Settings Benchmark::track() const {
  if (challenge_id_ != "c005")
    throw UnknownChallenge{
        ErrorCode::unknown_challenge,
        formatted("challenge_id is {}; only c005, hypergraph partitioning, is supported", quote(challenge_id_))};
  std::string_view text = track_id_;
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  // seedjudge accepts loosely written tracks, but TIG hashes this text, so any other form would give another seed.
  constexpr std::string_view key = "n_h_edges=";
  if (!text.starts_with(key) || text.find_first_not_of("0123456789", key.size()) != std::string_view::npos)
    throw InputError{ErrorCode::bad_value,
                     formatted("track_id is {}; it must be like n_h_edges=10000", quote(track_id_))};
  Settings track = Settings::parse(text);
  hypergraph::Partitioning::check_track(track, Seed{});
  return track;
}

std::int64_t bundle_median(std::span<const std::int64_t> qualities) {
  std::vector sorted(qualities.begin(), qualities.end());
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

}  // namespace seedjudge::tig
