#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "arena/instance_source.hpp"
#include "contest/rules/instant.hpp"

// What the organiser writes in the contest file.
namespace seedjudge::contest {

inline constexpr std::int64_t max_nonces = 10'000;
/// An entry on a fresh board has no score until this many instances count.
inline constexpr std::int64_t least_ranked_instances = 16;
/// This stands for twice the baseline's cost, where a quality is the improvement on a baseline in millionths.
inline constexpr std::int64_t default_penalty_score = -1'000'000;

enum class BoardKind {
  fresh,  ///< Each attempt gets a seed of its own, and quality counts.
  timed,  ///< The same, but the server times each instance, and time counts.
  fixed,  ///< Everyone gets the same instances, and the best known solution of each stands.
};

enum class Phase { upcoming, open, closed };

std::string_view name_of(BoardKind kind);
std::string_view name_of(Phase phase);

struct Input {
  std::filesystem::path file;
  Digest hash;
};

/// One leaderboard.
struct Board {
  std::string name;
  BoardKind kind = BoardKind::fresh;
  const AnyChallenge* challenge = nullptr;
  std::string track;
  std::optional<Instant> opens;
  std::optional<Instant> closes;
  std::int64_t attempts_per_day = 50;
  std::int64_t max_upload = 256 << 20;  ///< Bytes of one solution, before and after decompression.
  Duration verify_time = std::chrono::minutes{10};
  Recount recount;  ///< How much to recompute of an answer that has no certificate.

  // These apply to fresh and timed boards.
  std::int64_t least_nonces = least_ranked_instances;
  std::int64_t most_nonces = 256;
  std::int64_t sample = max_nonces;  ///< The most solutions of an attempt that are uploaded, verified and counted.
  Duration time_per_nonce = std::chrono::minutes{1};
  Duration upload_time = std::chrono::hours{1};
  /// The quality given to a missing or rejected solution. A valid solution never counts for less.
  std::int64_t penalty_score = default_penalty_score;
  bool penalty_sinks = true;  ///< See `penalty_score_after`.

  // These apply to fixed boards.
  std::optional<Seed> seed;
  std::int64_t instances = 1;
  std::vector<Input> inputs;

  [[nodiscard]] Phase phase(Instant now) const;
  /// The instance that an attempt with this seed has for a nonce.
  [[nodiscard]] InstanceRequest instance(const std::optional<Seed>& attempt_seed, std::int64_t nonce) const;
  /// What entrants' copies of an input are called. It keeps the ending, which may tell the format.
  [[nodiscard]] std::string input_name(std::size_t index) const;
  /// The value of a missing or rejected solution. Higher values are better: a value is a quality, or negated seconds.
  [[nodiscard]] double worst_value() const;
  /// A value as people see it: a quality, or seconds.
  [[nodiscard]] double shown(double value) const { return kind == BoardKind::timed ? -value : value; }
  /// All that must stay the same for old and new results to be comparable.
  [[nodiscard]] std::string definition() const;
};

struct ContestRules {
  std::string title = "A seedjudge contest";
  std::int64_t requests_per_second = 100;             ///< For each entrant, and each address without a token.
  std::int64_t max_storage = std::int64_t{20} << 30;  ///< Bytes of all of one entrant's solutions.
  std::vector<Board> boards;

  /// Null if there is none of that name.
  [[nodiscard]] const Board* find(std::string_view name) const;
};

}  // namespace seedjudge::contest
