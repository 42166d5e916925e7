#pragma once

#include "challenges/challenge.hpp"
#include "challenges/kronecker/jobs.hpp"

namespace seedjudge::kronecker {

/// Kronecker coefficients of the symmetric group: a table's statistics, a list of triples, or a seeded block.
struct Kronecker {
  static constexpr std::string_view name = "kronecker";
  using Instance = kronecker::Instance;
  using Solution = kronecker::Solution;
  using Path = std::filesystem::path;

  static ChallengeInfo info();
  static const ArrayViews& array_views();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const Path> files, const Context& context);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const Path& file, const Context& context);

  static Solution read_solution(const Instance& instance, const Path& file, const Context& context);
  static void write_solution(const Solution& solution, const Path& file, const Context& context);
  static void check_output(const Instance& instance, const Path& file);
  static Digest hash_solution(const Solution& solution, const Context& context);
  /// `verify` and the recount members are defined in verifier/kronecker/.
  static Verdict verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context);

  /// Only a table job can be sharded. Each shard is a range of bands.
  static std::vector<double> shard_work(const Instance& whole);
  static Instance shard(const Instance& whole, Shard shard);
  static Solution merge(const Instance& whole, std::span<const Solution* const> pieces);

  /// Only a table is recounted by units. A list is always checked whole, and a block needs no recount.
  static Seconds recount_cost(const Instance& instance);
  static std::optional<std::uint64_t> unit_named_by(const Instance& instance, const Rejection& rejection);
};
static_assert(ShardedChallenge<Kronecker> && RecountedChallenge<Kronecker>);

}  // namespace seedjudge::kronecker
