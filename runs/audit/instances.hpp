#pragma once

#include <optional>

#include "arena/instance_source.hpp"
#include "challenges/any_challenge.hpp"
#include "common/files/temporary_folder.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge::runs {

/// Regenerates a run's instances, using only its job and its copies of the user's files.
class Instances {
 public:
  /// Throws InputError if this program lacks the challenge or its generator's version, or the challenge's folder has
  /// not been opened.
  Instances(const StoredRun& stored_run, const Context& context);

  struct Made {
    AnyInstance instance;
    Description description;
  };

  [[nodiscard]] const AnyChallenge& challenge() const { return challenge_; }
  [[nodiscard]] const InstanceSource& source() const { return *source_; }
  /// The instance of a nonce. For any shard, it is the whole instance.
  [[nodiscard]] Made of(std::uint64_t unit, const Context& context) const;
  /// The settings with each value that names a file turned into the path of the run's copy.
  [[nodiscard]] Settings located(const Settings& settings, std::span<const SettingSpec> specs) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;
  [[nodiscard]] Made make(std::optional<std::uint64_t> nonce, const Context& context) const;

  const Job& job_;
  const AnyChallenge& challenge_;
  std::optional<TemporaryFolder> copies_;
  std::optional<InstanceSource> source_;
  std::optional<Made> only_;  ///< Set if all work items have the same instance.
};

/// One shard of `whole`, as the challenge splits it.
AnyInstance shard_of(const AnyChallenge& challenge, const AnyInstance& whole, Shard shard);

/// Reads a stored solution. Throws FormatError unless it is the one whose hash is in the record.
AnySolution load_solution(const StoredRun& stored_run, std::size_t position, const AnyChallenge& challenge,
                          const AnyInstance& instance, const Context& context);

/// Merges the solutions of a complete sharded job.
AnySolution merge_shards(const StoredRun& run, const AnyChallenge& challenge, const AnyInstance& whole,
                         const Digest& instance_hash, const Context& context);

struct Whole {
  AnySolution solution;
  Record record;  ///< Without a machine.
};

/// Merges the shards' solutions, and verifies the result.
Whole judge_whole(const StoredRun& stored_run, const Judge& judge, const Digest& instance_hash);

}  // namespace seedjudge::runs
