#pragma once

#include "arena/challenge/programs.hpp"
#include "challenges/any_challenge.hpp"

namespace seedjudge::challenge_folder {

/// The challenge that a folder defines. The judge knows nothing of its formats, so an instance and a solution are the
/// contents of their files.
class FolderChallenge final : public AnyChallenge {
 public:
  /// Reads the folder's challenge.ini, and builds a copy of the folder. Throws InputError or MachineError.
  FolderChallenge(const Path& folder, bool sandboxed);

  [[nodiscard]] std::string_view name() const override { return programs_.manifest().name; }
  [[nodiscard]] const ChallengeInfo& info() const override { return info_; }

  void check_track(const Settings& track, const std::optional<Seed>& seed) const override;
  [[nodiscard]] AnyInstance generate(const Settings& track, const std::optional<Seed>& seed,
                                     const Context& context) const override;
  [[nodiscard]] AnyInstance load(const Settings& track, std::span<const Path> files,
                                 const Context& context) const override;
  [[nodiscard]] Description describe(const AnyInstance& instance, const Context& context) const override;
  void write_instance(const AnyInstance& instance, const Path& file, const Context& context) const override;

  [[nodiscard]] AnySolution read_solution(const AnyInstance& instance, const Path& file,
                                          const Context& context) const override;
  void write_solution(const AnySolution& solution, const Path& file, const Context& context) const override;
  [[nodiscard]] Digest hash_solution(const AnySolution& solution, const Context& context) const override;
  [[nodiscard]] Verdict verify(const AnyInstance& instance, const AnySolution& solution, const Seed& entropy,
                               const Context& context) const override;

  [[nodiscard]] bool is_sharded() const override { return false; }
  [[nodiscard]] AnyInstance shard(const AnyInstance& /*whole*/, Shard /*shard*/) const override { refuse_sharding(); }
  [[nodiscard]] AnySolution merge(const AnyInstance& /*whole*/,
                                  std::span<const AnySolution> /*pieces*/) const override {
    refuse_sharding();
  }

  [[nodiscard]] bool is_recounted() const override { return false; }
  [[nodiscard]] Seconds recount_cost(const AnyInstance& /*instance*/) const override { return {}; }
  [[nodiscard]] std::optional<std::uint64_t> unit_named_by(const AnyInstance& /*instance*/,
                                                           const Rejection& /*rejection*/) const override {
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::string read(const Path& file) const;
  void write(std::string_view content, const Path& file) const;
  [[noreturn]] void refuse_sharding() const;

  Programs programs_;
  ChallengeInfo info_;
};

}  // namespace seedjudge::challenge_folder
