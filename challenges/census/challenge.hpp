#pragma once

#include "challenges/census/solution.hpp"
#include "challenges/challenge.hpp"

namespace seedjudge::census {

/// Erdős problem 810: which graphs on n vertices can have their edges coloured with n colours so that every 4-cycle has
/// four different colours?
struct Census {
  static constexpr std::string_view name = "census";
  using Instance = census::Instance;
  using Solution = census::Solution;

  static ChallengeInfo info();
  static const ArrayViews& array_views();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const std::filesystem::path> files, const Context& context);
  static std::string name_tag(const std::filesystem::path& file);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static Solution read_solution(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static void write_solution(const Solution& solution, const std::filesystem::path& file, const Context& context);
  static void check_output(const Instance& instance, const std::filesystem::path& file);
  static Digest hash_solution(const Solution& solution, const Context& context);
  /// `verify` and the recount members are defined in verifier/census/.
  static Verdict verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context);

  /// A shard is a range of a sweep's chunks, of a search's units, or of a list's graphs.
  static Instance shard(const Instance& whole, Shard shard);
  static Solution merge(const Instance& whole, std::span<const Solution* const> pieces);
  static std::vector<double> shard_work(const Instance& whole);

  /// A sweep is recounted by chunks, and a search by units. A list is always checked whole.
  static Seconds recount_cost(const Instance& instance);
  static std::optional<std::uint64_t> unit_named_by(const Instance& instance, const Rejection& rejection);
};
static_assert(ShardedChallenge<Census> && RecountedChallenge<Census>);

}  // namespace seedjudge::census
