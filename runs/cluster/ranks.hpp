#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "challenges/challenge.hpp"

// Divides the work items among processes. Each process computes its own slice, so they need not communicate.
namespace seedjudge::runs {

inline constexpr std::size_t max_slices = 1'000'000;

/// Reads "I/N". Throws InputError.
Shard parse_shard(std::string_view text);

using Environment = std::function<std::optional<std::string>(const std::string& name)>;
std::optional<std::string> system_environment(const std::string& name);

/// A process that mpirun or srun started.
struct Rank {
  Shard in_world;
  Shard on_node;         ///< Its place among the ranks on this machine. The count is 1 if it is not known.
  std::string variable;  ///< The environment variable that gave the rank.
};

/// These throw InputError if the launcher's variables make no sense.
std::optional<Rank> rank_of(const Environment& environment = system_environment);
/// This process's slice in a Slurm job array. If the task IDs may be unevenly spaced, the tasks claim their slices
/// through files in the run directory `folder`.
std::optional<Shard> array_task_of(const std::filesystem::path& folder,
                                   const Environment& environment = system_environment);

/// Divides the launcher's cores among the ranks on a machine, whether they are bound to cores, to sockets or not at
/// all.
unsigned threads_of_rank(Shard on_node, unsigned own_cores, unsigned launchers_cores);

/// The indexes of this process's work items, in increasing order. Each element of `slices` splits the remaining items
/// into `count` slices and keeps slice `index`. Items are assigned heaviest first, each to the slice with the least
/// work, so equal items go round-robin.
std::vector<std::uint32_t> slice_of(std::span<const double> work, std::span<const Shard> slices);

}  // namespace seedjudge::runs
