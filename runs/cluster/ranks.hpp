#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/challenge.hpp"

// Who does which units. Every process works that out alone, so none needs to talk to another.
namespace seedjudge::runs {

inline constexpr std::size_t max_shares = 1'000'000;

struct NonceRange {
  std::uint64_t first = 0;
  std::uint64_t count = 1;
};

/// These read "FIRST..LAST" and "I/N", and throw InputError.
NonceRange parse_nonces(std::string_view text);
Shard parse_shard(std::string_view text);

using Environment = std::function<std::optional<std::string>(const std::string& name)>;
std::optional<std::string> system_environment(const std::string& name);

/// A process that mpirun or srun started.
struct Rank {
  Shard in_world;
  Shard on_node;         ///< Among the ranks on this machine; the count is 1 if it is not known.
  std::string variable;  ///< The one that gives the rank.
};

/// These throw InputError if the launcher's variables make no sense.
std::optional<Rank> rank_of(const Environment& environment = system_environment);
/// Tasks that need not be evenly spaced settle their shares in the run's `folder`.
std::optional<Shard> array_task_of(const std::filesystem::path& folder,
                                   const Environment& environment = system_environment);

/// The ranks on a machine divide their launcher's cores, be they bound to cores, to sockets or not at all.
unsigned threads_of_rank(Shard on_node, unsigned own_cores, unsigned launchers_cores);

/// The units, in rising order, that are left after each cut has dealt out those before it and taken its own hand.
/// Units go heaviest first to whoever has least, so equal ones go round in turn.
std::vector<std::uint32_t> share_of(std::span<const double> work, std::span<const Shard> cuts);

}  // namespace seedjudge::runs
