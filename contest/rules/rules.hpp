#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/instance_source.hpp"
#include "contest/rules/statement.hpp"
#include "contest/rules/terms.hpp"

// What the organiser writes in the contest file.
namespace seedjudge::contest {

inline constexpr std::int64_t max_nonces = 10'000;
/// An entry on a fresh board has no score until this many instances count.
inline constexpr std::int64_t least_ranked_instances = 16;
/// A final round runs each entry in this many legs, each a job of its own, so that no single moment decides its time.
inline constexpr std::int64_t final_legs = 8;
/// This stands for twice the baseline's cost, where a quality is the improvement on a baseline in millionths.
inline constexpr std::int64_t default_penalty_score = -1'000'000;

enum class BoardKind {
  fresh,   ///< Each attempt gets a seed of its own, and quality counts.
  timed,   ///< The same, but the server times each instance, and time counts.
  fixed,   ///< Everyone gets the same instances, and the best known solution of each stands.
  judged,  ///< Entrants send their source, and the organiser's workers run it on the same hidden instances.
};

enum class Phase { upcoming, open, closed };

std::string_view name_of(BoardKind kind);
std::string_view name_of(Phase phase);

/// A solver that gets a row on a judged board, but no rank.
struct Baseline {
  std::string label;
  std::string built_in;                       ///< Its name, unless it is a folder.
  std::shared_ptr<const std::string> source;  ///< A folder, as `pack_source` gives it.
  Settings settings;
  Device device = Device::cpu;
  std::string key;  ///< It differs for each version of the baseline, on each board.
};

/// One leaderboard.
struct Board {
  std::string name;
  BoardKind kind = BoardKind::fresh;
  const AnyChallenge* challenge = nullptr;
  std::string track;
  Ranking ranking = Ranking::quality;
  Better better = Better::more;                ///< Of what ranks, be it a quality or a time.
  std::shared_ptr<const Statement> statement;  ///< It may be null.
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
  /// The value given to a missing or rejected solution. A valid solution never counts for less.
  std::int64_t penalty_score = default_penalty_score;
  bool penalty_sinks = true;  ///< See `penalty_score_after`.

  // These apply to fixed boards.
  std::optional<Seed> seed;
  std::int64_t instances = 1;
  std::vector<Input> inputs;

  // These apply to judged boards.
  Terms terms;
  InstanceSet final_instances;
  std::int64_t max_source = 4 << 20;  ///< Bytes of an entry's files.
  std::vector<Baseline> baselines;
  std::shared_ptr<const std::string> starter;  ///< The organiser's own, as `pack_source` gives it. It may be null.
  bool awaits_rejudge = false;                 ///< The contest file has other terms than these, which are in force.

  [[nodiscard]] Phase phase(Instant now) const;
  /// The instance that an attempt with this seed has for a nonce.
  [[nodiscard]] InstanceRequest instance(const std::optional<Seed>& attempt_seed, std::int64_t nonce) const {
    return instance(attempt_seed, nonce, inputs);
  }
  /// The same with other files, such as those of a judged board's case.
  [[nodiscard]] InstanceRequest instance(const std::optional<Seed>& attempt_seed, std::int64_t nonce,
                                         const std::vector<Input>& files) const;
  /// The files of each instance that the organiser has given.
  [[nodiscard]] std::vector<std::vector<Input>*> own_instances();
  /// The files that entrants may download once the board is open.
  [[nodiscard]] std::vector<Input> public_inputs() const;
  /// What entrants' copies of those are called. It keeps the ending, which may tell the format.
  [[nodiscard]] std::string input_name(std::size_t index) const;
  /// The value of a missing or rejected solution. Higher values are better: a value is a quality, or negated seconds.
  [[nodiscard]] double worst_value() const;
  /// A value as people see it: a quality, or seconds.
  [[nodiscard]] double shown(double value) const { return oriented(value, better); }
  /// All that must stay the same for old and new results to be comparable. On a judged board, rounds see to the rest.
  [[nodiscard]] std::string definition() const;
};

struct ContestRules {
  std::string title = "A seedjudge contest";
  std::int64_t requests_per_second = 100;             ///< For each entrant, and each address without a token.
  std::int64_t max_storage = std::int64_t{20} << 30;  ///< Bytes of all of one entrant's solutions.
  bool is_private = false;                            ///< Only those with a token may read it.
  std::shared_ptr<const Statement> statement;         ///< It may be null.
  std::vector<Board> boards;
  std::vector<std::filesystem::path> named_files;  ///< Every file and folder that the contest file names.

  /// Null if there is none of that name.
  [[nodiscard]] const Board* find(std::string_view name) const;
  /// Throws a Refusal with a suggestion if there is none.
  [[nodiscard]] const Board& board(std::string_view name) const;
};

}  // namespace seedjudge::contest
