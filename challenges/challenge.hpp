#pragma once

#include <concepts>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/verdict.hpp"
#include "common/context.hpp"
#include "common/error.hpp"
#include "common/seed.hpp"
#include "common/settings.hpp"
#include "common/system/clock.hpp"

namespace seedjudge {

/// What separates two valid solutions.
enum class Ranking { quality, time };

constexpr std::string_view name_of(Ranking ranking) { return ranking == Ranking::quality ? "quality" : "time"; }

struct ChallengeInfo {
  std::string summary;
  Ranking ranking = Ranking::quality;
  int generator_version = 1;
  std::vector<std::string> standard_tracks;
  std::vector<SettingSpec> seeded_keys;  ///< Track keys of a generated instance.
  std::vector<SettingSpec> input_keys;   ///< Track keys that go with the user's own files.
  std::string conversion_track;          ///< Stands in for keys that were left out when files are only converted.
  /// One key=value by which a stored run's input is read if it is refused without: what a release once assumed.
  std::string stored_reading;
  /// For --help: the options that name a generated instance, then those that name one in a file.
  std::vector<std::string> example_instances;
};

/// A solution file that cannot be read as a solution. The judge turns it into a rejection.
struct MalformedSolution : FormatError {
  explicit MalformedSolution(const FormatError& cause) : FormatError{cause} {}
};

/// How an instance is named in a report.
struct Description {
  std::string track;  ///< In canonical spelling.
  Digest hash;        ///< Of everything that decides whether a solution is valid.
  Facts facts;        ///< Sizes and limits.
};

/// A challenge is a stateless type.
///  - An instance carries no seed, so solvers see only the problem.
///  - Tracks arrive checked against `info()`, with defaults filled in. A job that needs no seed ignores it.
///  - `check_track` throws what `generate` would, at no cost, so that bad input never waits for a GPU to start.
///  - `generate` and `load` throw InputError on a bad instance. `read_solution` throws MalformedSolution.
///  - Solutions may be gigabytes: they are moved, never copied, and go to and from files by path.
///  - `verify` needs no GPU. Its seed is drawn once the solution is fixed, for checks that use randomness.
template <class C>
concept Challenge = requires(const Settings& track, const std::optional<Seed>& seed, const Seed& entropy,
                             const std::filesystem::path& file, std::span<const std::filesystem::path> files,
                             const typename C::Instance& instance, const typename C::Solution& solution,
                             const Context& context) {
  { C::name } -> std::convertible_to<std::string_view>;
  { C::info() } -> std::same_as<ChallengeInfo>;
  {C::check_track(track, seed)};
  { C::generate(track, seed, context) } -> std::same_as<typename C::Instance>;
  { C::load(track, files, context) } -> std::same_as<typename C::Instance>;
  { C::describe(instance, context) } -> std::same_as<Description>;
  {C::write_instance(instance, file, context)};
  { C::read_solution(instance, file, context) } -> std::same_as<typename C::Solution>;
  {C::write_solution(solution, file, context)};
  { C::hash_solution(solution, context) } -> std::same_as<Digest>;
  { C::verify(instance, solution, entropy, context) } -> std::same_as<Verdict>;
};

/// Piece `index` of `count`, from 0.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// A challenge whose jobs can be cut up. A shard is an instance like any other, so solvers and verifiers need not
/// know of sharding; `merge` takes the shards' solutions in order, and gives what solving the whole would.
///
/// It may also have `std::vector<double> shard_work(whole)`: the shards into which a long job is cut, each with its
/// relative cost. They are what a run saves, resumes, deals out to machines and hashes into its Merkle root, so they
/// follow from the instance alone. One entry means that this instance is not cut.
template <class C>
concept ShardedChallenge = Challenge<C> &&
    requires(const typename C::Instance& whole, Shard shard, std::span<const typename C::Solution* const> pieces) {
  { C::shard(whole, shard) } -> std::same_as<typename C::Instance>;
  { C::merge(whole, pieces) } -> std::same_as<typename C::Solution>;
};

/// A challenge whose verifier must do the solver's work again, unit by unit, as far as `Context::recount` says.
///  - `recount_cost` estimates one core's time for all units, and takes about a second at most.
///  - `unit_named_by` gives the unit whose recount would repeat a rejection, as `Recount::only` counts them. The
///    rejection comes from a stored run, so it may hold anything.
template <class C>
concept RecountedChallenge = Challenge<C> &&
    requires(const typename C::Instance& instance, const Rejection& rejection) {
  { C::recount_cost(instance) } -> std::same_as<Seconds>;
  { C::unit_named_by(instance, rejection) } -> std::same_as<std::optional<std::uint64_t>>;
};

}  // namespace seedjudge
