#pragma once

#include "challenges/any_challenge.hpp"
#include "challenges/hypergraph/instance.hpp"

namespace seedjudge::hypergraph {

/// A hypergraph in the caller's memory. Nodes and edges count from 0. An array needs no owner if it outlives the
/// instance.
struct HypergraphArrays {
  NodeId nodes = 0;
  /// The pins of edge e are at the positions from offsets[e] up to, but not including, offsets[e + 1].
  Array<const std::uint32_t> offsets;
  /// As in a file, an edge's pins may come in any order, and a repeated one counts once.
  Array<const NodeId> pins;
  std::vector<Array<const Weight>> node_weights;  ///< One array for each kind of weight. If there is none, all are 1.
  Array<const Weight> edge_weights;               ///< If it is empty, all are 1.
  std::span<const PartId> fixed;                  ///< Each node's part or `free_node`. If it is empty, all are free.
};

/// Balanced k-way hypergraph partitioning, on TIG's seeded instances or the user's own files.
struct Partitioning {
  static constexpr std::string_view name = "hypergraph";
  using Instance = hypergraph::Instance;
  using Solution = Partition;

  static ChallengeInfo info();
  static const ArrayViews& array_views();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context);
  static Instance load(const Settings& track, std::span<const std::filesystem::path> files, const Context& context);
  /// Checks the arrays as `load` checks a file, and throws InputError. The track takes the same keys as for a file,
  /// except `fixed`, `format` and `model`. The weights are borrowed, and so are the offsets and pins if the pins of
  /// each edge strictly ascend. Borrowed arrays must not change while the instance lives.
  static Instance from_arrays(const Settings& track, const HypergraphArrays& arrays);
  static Description describe(const Instance& instance, const Context& context);
  static void write_instance(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static SolverFiles write_solver_files(const Instance& instance, const SolverFilesRequest& request);
  static Solution read_solution(const Instance& instance, const std::filesystem::path& file, const Context& context);
  static void write_solution(const Solution& solution, const std::filesystem::path& file, const Context& context);
  static Digest hash_solution(const Solution& solution, const Context& context);
  /// `verify` is defined in verifier/hypergraph/.
  static Verdict verify(const Instance& instance, const Solution& solution, const Seed& entropy,
                        const Context& context);
  /// Shows the parts' loads, the costliest edges, and which parts share them.
  static void explain(const Instance& instance, const Solution& solution, report::Document& document);
};
static_assert(Challenge<Partitioning>);

}  // namespace seedjudge::hypergraph
