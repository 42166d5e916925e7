#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "challenges/census/graphs/ranks.hpp"
#include "challenges/census/search/extension.hpp"
#include "common/seed.hpp"
#include "common/settings.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::census {

inline constexpr std::uint64_t max_swept_graphs = std::uint64_t{1} << 44;
inline constexpr std::uint64_t max_rank = (std::uint64_t{1} << 63) - 1;
inline constexpr std::uint64_t max_chunks = 1 << 20;
inline constexpr std::uint64_t min_chunk_size = 1 << 8;
inline constexpr std::uint64_t max_chunk_size = max_swept_graphs / max_chunks;
/// The most graphs that a file may list, and the most witnesses or classes in a solution.
inline constexpr std::uint64_t max_listed = 1 << 24;

/// Consecutive ranks.
struct Ranks {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
  [[nodiscard]] bool contains(std::uint64_t rank) const { return rank >= first && rank - first < count; }
  /// Cuts the ranks into pieces of `size`, and returns piece `index`. The last piece may be shorter.
  [[nodiscard]] Ranks piece(std::uint64_t index, std::uint64_t size) const {
    return {first + index * size, std::min(size, count - index * size)};
  }
  bool operator==(const Ranks&) const = default;
};

/// A job that counts the colourable graphs in a range of a family's ranks, chunk by chunk. Seeded instances are sweeps.
struct Sweep {
  Family family;
  Ranks ranks;
  std::uint64_t chunk_size = min_chunk_size;  ///< A power of two.
  /// If false, each chunk has a witness only for its lowest colourable rank.
  bool every_witness = false;

  [[nodiscard]] std::size_t chunk_count() const { return divide_up(ranks.count, chunk_size); }
  [[nodiscard]] Ranks chunk(std::size_t index) const { return ranks.piece(index, chunk_size); }
  bool operator==(const Sweep&) const = default;
};

/// A job that lists colourable graphs up to isomorphism: those with the given number of edges, or else those with the
/// most.
struct ClassSearch {
  int vertices = 0;
  std::optional<int> edges;
  std::optional<int> least_edges;  ///< If `edges` is absent, graphs with fewer edges than this are never listed.
  std::uint32_t first_unit = 0;
  std::uint32_t end_unit = unit_count;

  [[nodiscard]] bool is_whole() const { return end_unit - first_unit == unit_count; }
  /// The range of edge counts to search.
  [[nodiscard]] Goal goal(Progress& progress = Progress::silent()) const;
};

/// A job that decides for each graph whether it is colourable.
using GraphList = std::vector<Graph>;

using Instance = std::variant<Sweep, ClassSearch, GraphList>;

std::vector<SettingSpec> track_keys();
/// Throws InputError if the track names no instance.
Instance instance_of(const Settings& track, const std::optional<Seed>& seed);
/// The track in canonical form.
std::string track_of(const Instance& instance);

/// These throw InputError, naming the cause.
void require_edges_fit(int vertices, std::int64_t edges);
void require_valid(const Sweep& sweep);

}  // namespace seedjudge::census
