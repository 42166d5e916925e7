#pragma once

#include "challenges/challenge.hpp"
#include "challenges/hypergraph/instance.hpp"

namespace seedjudge::hypergraph {

/// Balanced k-way hypergraph partitioning, on TIG's seeded instances or the user's own files.
struct Partitioning {
  static constexpr std::string_view name = "hypergraph";
  using Instance = hypergraph::Instance;
  using Solution = Partition;

  static ChallengeInfo info();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const std::filesystem::path> files, const Context& context);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static SolverFiles write_solver_files(const Instance& instance, const SolverFilesRequest& request);
  static Solution read_solution(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static void write_solution(const Solution& solution, const std::filesystem::path& file, const Context& context);
  static Digest hash_solution(const Solution& solution, const Context& context);
  /// `verify` is defined in verifier/hypergraph/.
  static Verdict verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context);
};
static_assert(Challenge<Partitioning>);

}  // namespace seedjudge::hypergraph
