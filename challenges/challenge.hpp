#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/scoring.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"
#include "common/error.hpp"
#include "common/opaque.hpp"
#include "common/seed.hpp"
#include "common/settings.hpp"
#include "common/system/clock.hpp"

namespace seedjudge {

/// An instance and a solution of any challenge, as the framework holds them.
using AnyInstance = Opaque<struct InstanceRole>;
using AnySolution = Opaque<struct SolutionRole>;

/// Where a challenge comes from, if it is not linked into the program.
struct ChallengeFolder {
  std::filesystem::path path;  ///< Absolute, and without links.
  Digest hash;
  std::optional<std::filesystem::path> solver;  ///< The solver folder that runs when none is named.
};

struct ChallengeInfo {
  std::string summary;
  Ranking ranking = Ranking::quality;
  Better better = Better::more;
  int generator_version = 1;
  std::vector<std::string> standard_tracks;
  std::vector<SettingSpec> seeded_keys;  ///< Track keys of a generated instance.
  std::vector<SettingSpec> input_keys;   ///< Track keys that go with the user's own files.
  std::string conversion_track;          ///< Supplies the missing track keys when files are only converted.
  /// A key=value setting that an earlier release assumed. If a stored run's input fails to load, it is read again with
  /// this setting.
  std::string stored_reading;
  /// Example options for --help: first those for a generated instance, then those for an instance in a file.
  std::vector<std::string> example_instances;
  /// No valid solution of a generated instance has a worse quality. A failure counts as this in a run's score.
  std::optional<Quality> worst_seeded_quality;
  std::optional<ChallengeFolder> folder;

  /// For generated instances.
  [[nodiscard]] Scoring scoring() const { return {ranking, better, worst_seeded_quality}; }
};

/// A solution file that cannot be read as a solution. The judge turns it into a rejection.
struct MalformedSolution : FormatError {
  explicit MalformedSolution(const FormatError& cause) : FormatError{cause} {}
};

/// How an instance is named in a report.
struct Description {
  std::string track;  ///< The track in canonical form.
  Digest hash;        ///< The hash of everything that decides whether a solution is valid.
  Facts facts;        ///< Sizes and limits.
};

/// The files of an external solver, by their names within one folder.
struct SolverFiles {
  std::map<std::string, std::string> inputs;      ///< Maps placeholders to file names. One placeholder is "instance".
  std::string solution;                           ///< The file that the solver is to write.
  std::map<std::string, std::string> parameters;  ///< Values for further placeholders, beyond the track and the facts.
};

struct SolverFilesRequest {
  std::filesystem::path folder;
  bool binary = false;  ///< Use the challenge's binary format, if it has one.
  const Context& context;
};

class ArrayViews;

/// A challenge is a stateless type.
///  - An instance carries no seed, so solvers see only the problem.
///  - Tracks arrive checked against `info()`, with defaults filled in. A job that needs no seed ignores it.
///  - `check_track` throws what `generate` would, at no cost, so that bad input never waits for a GPU to start.
///  - `generate` and `load` throw InputError on a bad instance. `read_solution` throws MalformedSolution.
///  - Solutions may be gigabytes: they are moved, never copied, and go to and from files by path.
///  - `verify` needs no GPU. Its seed is drawn once the solution is fixed, for checks that use randomness.
///
/// These members are optional, as are those of `ShardedChallenge` and `RecountedChallenge`.
///  - `SolverFiles write_solver_files(instance, request)` writes an external solver's input files. Without it,
///    `write_instance` writes instance.txt, and the solution is solution.txt.
///  - `compact_solution_name` is a file name that makes `write_solution` use its smallest and quickest format.
///  - `void check_output(instance, file)` throws, before any solving, the InputError that `write_solution` would give
///    for a file of this name. It is for a format that cannot hold every solution.
///  - `std::string name_tag(file)` is for a challenge that reads more of an input's name than its extensions. It gives
///    the letters, digits and underscores that a copy must have in its name to be read as the original is.
///  - `void explain(instance, solution, report::Document&)` adds tables and pictures that show what is good or bad in a
///    solution, for `seedjudge show`. The solution may be an invalid one.
///  - `const ArrayViews& array_views()` turns instances and solutions into named arrays, for resident solvers (see
///    arrays.hpp). Without it, they get the bytes of the instance's file, and answer with those of a solution's.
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

/// Identifies shard `index` of `count`. Indices start at 0.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// The items from `begin` up to, but not including, `end`.
struct ShardRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Returns a shard's range of `items` items. The ranges are consecutive, and their sizes differ by one at most.
constexpr ShardRange shard_range(std::uint64_t items, Shard shard) {
  const auto start = [&](__uint128_t index) { return static_cast<std::uint64_t>(items * index / shard.count); };
  return {start(shard.index), start(shard.index + 1)};
}

/// A challenge whose instances can be split into shards. A shard is an instance like any other, so solvers and
/// verifiers need not know about sharding. `merge` takes the shards' solutions in order, and returns the solution of
/// the whole.
///
/// The optional member `vector<double> shard_work(whole)` returns the relative cost of each shard of a long job, and so
/// also their number. A run saves, resumes, distributes and hashes these shards, so the result must depend on the
/// instance alone. A single entry means that the instance is not split.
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
