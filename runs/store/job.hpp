#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "challenges/any_challenge.hpp"
#include "common/seed.hpp"
#include "common/settings.hpp"
#include "common/system/clock.hpp"
#include "runs/store/nonce_list.hpp"

namespace seedjudge::runs {

/// A job is divided into numbered work items, or units: the nonces of a batch, or the shards of one large instance.
enum class JobKind { batch, sharded };

/// A user's file, of which the run keeps a copy.
struct KeptFile {
  std::string name;  ///< Within the run: "inputs/0123456789abcdef.hgr".
  Digest hash;
};

/// The description of a run's work. It says nothing of the machine, the ranks or the threads, so it is the same in
/// every process that takes part.
struct Job {
  JobKind kind = JobKind::batch;
  std::string challenge;  ///< See `AnyChallenge::identity`.
  int generator_version = 1;
  /// That of a challenge folder, so that the run can be shown and compared without the folder.
  std::optional<Scoring> folder_scoring;
  Settings track;  ///< With the defaults filled in. A value that names a file is the name of one of `files`.
  std::optional<Seed> seed;
  std::optional<std::uint64_t> nonce;  ///< The nonce of a long job's instance.
  std::vector<std::string> inputs;     ///< Names of `files`. Empty if instances are generated.
  std::vector<KeptFile> files;

  std::string solver;  ///< A built-in solver's name, an external one's command line, or "folder:" and a hash.
  bool external = false;
  Settings settings;
  std::optional<Seed> solver_seed;  ///< Set only if it is not derived from the instance's seed.
  std::optional<Seconds> time_limit;
  std::optional<std::uint64_t> memory_limit;

  std::uint64_t first = 0;  ///< The first unit's number.
  std::uint64_t count = 1;
  /// The nonces of a batch that has gaps. Then `first` is the lowest, and `count` says how many there are.
  std::optional<NonceList> listed;

  /// Sets all three of the fields that describe it.
  void set_challenge(const AnyChallenge& given);
  /// Nothing if this program lacks the challenge, which is possible when it only merges or archives a run.
  [[nodiscard]] std::optional<Scoring> scoring() const;

  void set_units(const NonceList& units);
  /// Indexes go from 0 to `count` - 1, in increasing order of unit.
  [[nodiscard]] std::uint64_t unit_at(std::uint64_t index) const { return listed ? listed->at(index) : first + index; }
  [[nodiscard]] std::optional<std::uint64_t> index_of(std::uint64_t unit) const;
  [[nodiscard]] bool has_unit(std::uint64_t unit) const { return index_of(unit).has_value(); }
  /// "0..99" or "1,5,10..19".
  [[nodiscard]] std::string units_text() const { return listed.value_or(NonceList{first, count}).text(); }
  /// "nonce" or "shard".
  [[nodiscard]] std::string unit_noun() const { return kind == JobKind::batch ? "nonce" : "shard"; }
};

Digest hash_of(const Job& job);

/// "key=value,key=value".
std::string text_of(const Settings& settings);

/// The settings with rename(value) in place of each value that names a file.
Settings with_files_renamed(const Settings& settings, std::span<const SettingSpec> specs,
                            const std::function<std::string(const std::string&)>& rename);

/// The first thing in which the jobs differ, as in "its seed is 12ab..., not 34cd...".
std::optional<std::string> difference(const Job& its, const Job& ours);

}  // namespace seedjudge::runs
