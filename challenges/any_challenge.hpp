#pragma once

#include "challenges/challenge.hpp"
#include "common/text.hpp"

namespace seedjudge {

namespace report {
struct Document;
}

/// The type-erased interface to a challenge. The `Challenge` concept gives the contract of each function.
class AnyChallenge {
 public:
  using Path = std::filesystem::path;

  virtual ~AnyChallenge() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual const ChallengeInfo& info() const = 0;
  /// What stored data calls the challenge: its name, followed by @ and its folder's hash if it has one.
  [[nodiscard]] std::string identity() const {
    return info().folder ? concat(name(), '@', info().folder->hash.hex()) : std::string{name()};
  }

  virtual void check_track(const Settings& track, const std::optional<Seed>& seed) const = 0;
  [[nodiscard]] virtual AnyInstance generate(const Settings& track, const std::optional<Seed>& seed,
                                             const Context& context) const = 0;
  [[nodiscard]] virtual AnyInstance load(const Settings& track, std::span<const Path> files,
                                         const Context& context) const = 0;
  [[nodiscard]] virtual Description describe(const AnyInstance& instance, const Context& context) const = 0;
  virtual void write_instance(const AnyInstance& instance, const Path& file, const Context& context) const = 0;

  [[nodiscard]] virtual AnySolution read_solution(const AnyInstance& instance, const Path& file,
                                                  const Context& context) const = 0;
  virtual void write_solution(const AnySolution& solution, const Path& file, const Context& context) const = 0;
  [[nodiscard]] virtual Digest hash_solution(const AnySolution& solution, const Context& context) const = 0;
  [[nodiscard]] virtual Verdict verify(const AnyInstance& instance, const AnySolution& solution, const Seed& entropy,
                                       const Context& context) const = 0;

  /// These members are optional. The bodies here are the defaults for a challenge that omits them.
  [[nodiscard]] virtual SolverFiles write_solver_files(const AnyInstance& instance,
                                                       const SolverFilesRequest& request) const {
    SolverFiles files{{{"instance", "instance.txt"}}, "solution.txt", {}};
    write_instance(instance, request.folder / files.inputs["instance"], request.context);
    return files;
  }
  [[nodiscard]] virtual std::string compact_solution_name() const { return "solution.txt"; }
  virtual void check_output(const AnyInstance& /*instance*/, const Path& /*file*/) const {}
  [[nodiscard]] virtual std::string name_tag(const Path& /*file*/) const { return ""; }
  [[nodiscard]] virtual const ArrayViews* array_views() const { return nullptr; }
  virtual void explain(const AnyInstance& /*instance*/, const AnySolution& /*solution*/,
                       report::Document& /*document*/) const {}

  /// Unless the challenge is sharded, `shard` and `merge` throw InputError.
  [[nodiscard]] virtual bool is_sharded() const = 0;
  [[nodiscard]] virtual AnyInstance shard(const AnyInstance& whole, Shard shard) const = 0;
  [[nodiscard]] virtual AnySolution merge(const AnyInstance& whole, std::span<const AnySolution> pieces) const = 0;
  /// By default, a sharded challenge has 16 shards of equal cost, and any other has one.
  [[nodiscard]] virtual std::vector<double> shard_work(const AnyInstance& /*whole*/) const {
    return std::vector<double>(is_sharded() ? 16 : 1, 1.0);
  }

  /// If the challenge has no recount, `recount_cost` returns zero and `unit_named_by` returns nothing.
  [[nodiscard]] virtual bool is_recounted() const = 0;
  [[nodiscard]] virtual Seconds recount_cost(const AnyInstance& instance) const = 0;
  [[nodiscard]] virtual std::optional<std::uint64_t> unit_named_by(const AnyInstance& instance,
                                                                   const Rejection& rejection) const = 0;
};

/// The two parts of `AnyChallenge::identity`. The hash is empty for a challenge that is linked into the program.
inline std::string challenge_name_in(const std::string& identity) { return identity.substr(0, identity.find('@')); }
inline std::string challenge_hash_in(const std::string& identity) {
  return identity.find('@') == std::string::npos ? "" : identity.substr(identity.find('@') + 1);
}

/// Optional members are detected by name, so that one with a wrong signature fails to compile instead of being ignored.
template <Challenge C>
class ErasedChallenge final : public AnyChallenge {
 public:
  [[nodiscard]] std::string_view name() const override { return C::name; }
  [[nodiscard]] const ChallengeInfo& info() const override { return info_; }

  void check_track(const Settings& track, const std::optional<Seed>& seed) const override {
    C::check_track(track, seed);
  }
  [[nodiscard]] AnyInstance generate(const Settings& track, const std::optional<Seed>& seed,
                                     const Context& context) const override {
    return AnyInstance::holding(C::generate(track, seed, context));
  }
  [[nodiscard]] AnyInstance load(const Settings& track, std::span<const Path> files,
                                 const Context& context) const override {
    return AnyInstance::holding(C::load(track, files, context));
  }
  [[nodiscard]] Description describe(const AnyInstance& instance, const Context& context) const override {
    return C::describe(typed(instance), context);
  }
  void write_instance(const AnyInstance& instance, const Path& file, const Context& context) const override {
    C::write_instance(typed(instance), file, context);
  }

  [[nodiscard]] AnySolution read_solution(const AnyInstance& instance, const Path& file,
                                          const Context& context) const override {
    return AnySolution::holding(C::read_solution(typed(instance), file, context));
  }
  void write_solution(const AnySolution& solution, const Path& file, const Context& context) const override {
    C::write_solution(typed(solution), file, context);
  }
  [[nodiscard]] Digest hash_solution(const AnySolution& solution, const Context& context) const override {
    return C::hash_solution(typed(solution), context);
  }
  [[nodiscard]] Verdict verify(const AnyInstance& instance, const AnySolution& solution, const Seed& entropy,
                               const Context& context) const override {
    return C::verify(typed(instance), typed(solution), entropy, context);
  }

  [[nodiscard]] SolverFiles write_solver_files(const AnyInstance& instance,
                                               const SolverFilesRequest& request) const override {
    if constexpr (requires { C::write_solver_files; }) return C::write_solver_files(typed(instance), request);
    return AnyChallenge::write_solver_files(instance, request);
  }
  [[nodiscard]] std::string compact_solution_name() const override {
    if constexpr (requires { C::compact_solution_name; }) return std::string{C::compact_solution_name};
    return AnyChallenge::compact_solution_name();
  }
  void check_output(const AnyInstance& instance, const Path& file) const override {
    if constexpr (requires { C::check_output; }) C::check_output(typed(instance), file);
  }
  [[nodiscard]] std::string name_tag(const Path& file) const override {
    if constexpr (requires { C::name_tag; }) return C::name_tag(file);
    return AnyChallenge::name_tag(file);
  }
  [[nodiscard]] const ArrayViews* array_views() const override {
    if constexpr (requires { C::array_views; }) return &C::array_views();
    return nullptr;
  }
  void explain(const AnyInstance& instance, const AnySolution& solution, report::Document& document) const override {
    if constexpr (requires { C::explain; }) C::explain(typed(instance), typed(solution), document);
  }

  [[nodiscard]] bool is_sharded() const override { return ShardedChallenge<C>; }
  [[nodiscard]] AnyInstance shard(const AnyInstance& whole, Shard shard) const override {
    if constexpr (ShardedChallenge<C>) {
      if (shard.index >= shard.count)
        throw InputError{ErrorCode::out_of_range,
                         concat("there is no shard ", shard.index, " of ", shard.count, "; shards count from 0")};
      return AnyInstance::holding(C::shard(typed(whole), shard));
    }
    refuse_sharding();
  }
  [[nodiscard]] AnySolution merge(const AnyInstance& whole, std::span<const AnySolution> pieces) const override {
    if constexpr (ShardedChallenge<C>) {
      std::vector<const Solution*> typed_pieces;
      for (const AnySolution& piece : pieces) typed_pieces.push_back(&typed(piece));
      return AnySolution::holding(C::merge(typed(whole), typed_pieces));
    }
    refuse_sharding();
  }
  [[nodiscard]] std::vector<double> shard_work(const AnyInstance& whole) const override {
    if constexpr (requires { C::shard_work(typed(whole)); }) return C::shard_work(typed(whole));
    return AnyChallenge::shard_work(whole);
  }

  [[nodiscard]] bool is_recounted() const override { return RecountedChallenge<C>; }
  [[nodiscard]] Seconds recount_cost(const AnyInstance& instance) const override {
    if constexpr (RecountedChallenge<C>) return C::recount_cost(typed(instance));
    return {};
  }
  [[nodiscard]] std::optional<std::uint64_t> unit_named_by(const AnyInstance& instance,
                                                           const Rejection& rejection) const override {
    if constexpr (RecountedChallenge<C>) return C::unit_named_by(typed(instance), rejection);
    return std::nullopt;
  }

 private:
  using Instance = typename C::Instance;
  using Solution = typename C::Solution;

  static const Instance& typed(const AnyInstance& instance) { return instance.as<Instance>(); }
  static const Solution& typed(const AnySolution& solution) { return solution.as<Solution>(); }
  [[noreturn]] static void refuse_sharding() {
    throw InputError{ErrorCode::unsupported, concat(C::name, " cannot be cut into shards")};
  }

  ChallengeInfo info_ = C::info();
};

}  // namespace seedjudge
