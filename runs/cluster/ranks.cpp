#include "runs/cluster/ranks.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <numeric>
#include <queue>

#include "common/files/descriptor.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {
namespace {

bool is_possible(Shard shard) { return shard.index < shard.count && shard.count <= max_slices; }

std::optional<std::size_t> number_in(const Environment& environment, const std::string& name) {
  const auto text = environment(name);
  if (!text) return std::nullopt;
  const auto number = parse_number<std::size_t>(*text);
  if (!number) throw InputError{ErrorCode::bad_number, formatted("{} is {}, not a whole number", name, quote(*text))};
  return number;
}

std::vector<std::uint32_t> deal(std::vector<std::uint32_t> units, std::span<const double> work, Shard cut) {
  std::stable_sort(units.begin(), units.end(), [&](auto left, auto right) { return work[left] > work[right]; });
  using Hand = std::pair<double, std::size_t>;
  std::priority_queue<Hand, std::vector<Hand>, std::greater<>> hands;
  for (std::size_t hand = 0; hand < std::min(cut.count, units.size()); ++hand) hands.emplace(0, hand);
  std::vector<std::uint32_t> taken;
  for (const std::uint32_t unit : units) {
    const auto [load, hand] = hands.top();
    hands.pop();
    hands.emplace(load + work[unit], hand);
    if (hand == cut.index) taken.push_back(unit);
  }
  std::sort(taken.begin(), taken.end());
  return taken;
}

/// Claims the first slice, from `preferred` on, that no other task has claimed. A restarted task finds its earlier
/// claim.
Shard claim_slice(const std::filesystem::path& folder, const std::string& array, std::size_t task, Shard preferred) {
  if (folder.empty()) return preferred;
  holds_run(folder);  // It refuses a folder of other files.
  make_folder(folder / ".locks");
  for (std::size_t tried = 0; tried < preferred.count; ++tried) {
    const Shard share{(preferred.index + tried) % preferred.count, preferred.count};
    // Creating a symbolic link is atomic, even over NFS.
    const std::filesystem::path claim = folder / ".locks" / formatted("{}-{}-of-{}", array, share.index, share.count);
    if (symlink(formatted("{}", task).c_str(), claim.c_str()) != 0 && errno != EEXIST)
      throw_file_error("write", claim.native());
    if (read_symlink(claim) == formatted("{}", task)) return share;
  }
  return preferred;
}

/// Detects a shell from `srun --pty bash`, where only task 0 has the terminal, so a command typed there has no other
/// ranks. A nested `srun` inherits SLURM_PTY_PORT, but then this process is itself a task.
bool is_in_interactive_step(const Environment& environment) {
  return environment("SLURM_PTY_PORT") && number_in(environment, "SLURM_PROCID").value_or(0) == 0 &&
         environment("SLURM_TASK_PID") != formatted("{}", getpid());
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parse_number<std::size_t>(text.substr(0, slash));
  const auto count = slash == std::string_view::npos ? std::nullopt : parse_number<std::size_t>(text.substr(slash + 1));
  if (index && count && is_possible({*index, *count})) return {*index, *count};
  throw InputError{ErrorCode::bad_value, formatted("--shard is {}; it must be I/N, with I from 0 to N-1 and N up to {}",
                                                   quote(text), max_slices)};
}

std::optional<std::string> system_environment(const std::string& name) {
  return std::optional<std::string>{find_environment_variable(name.c_str())};
}

std::optional<Shard> array_task_of(const std::filesystem::path& folder, const Environment& environment) {
  const auto task = number_in(environment, "SLURM_ARRAY_TASK_ID");
  const auto count = number_in(environment, "SLURM_ARRAY_TASK_COUNT");
  if (!task || !count) return std::nullopt;
  const std::size_t least = number_in(environment, "SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::size_t step = std::max<std::size_t>(1, number_in(environment, "SLURM_ARRAY_TASK_STEP").value_or(1));
  const std::size_t most = number_in(environment, "SLURM_ARRAY_TASK_MAX").value_or(least + (*count - 1) * step);
  if (!is_possible({0, *count}) || *task < least || *task > most || most - least < *count - 1)
    throw InputError{
        ErrorCode::out_of_range,
        formatted("SLURM_ARRAY_TASK_ID is {}, which fits no array of {} tasks from {} to {}; give --shard I/N", *task,
                  *count, least, most)};
  // The task's index, if the IDs are evenly spaced. For a list such as 1,3,5, Slurm gives only the first, the last and
  // the count.
  const Shard place{most == least ? 0 : (*task - least) * (*count - 1) / (most - least), *count};
  // A list such as 1-3:2,4,7 has the same ends, count and step as an evenly spaced one, so only a range without gaps is
  // certain.
  if (most - least == *count - 1) return place;
  const std::size_t array = number_in(environment, "SLURM_ARRAY_JOB_ID").value_or(0);
  return claim_slice(folder, formatted("array-{}-{}-{}", array, least, most), *task, place);
}

std::optional<Rank> rank_of(const Environment& environment) {
  struct Variables {
    const char *rank, *size, *local_rank, *local_size;
  };
  // mpirun may run within a Slurm step, so its variables are tried first. SLURM_NTASKS is not used, because a batch
  // script has it too but is only one process.
  constexpr std::array<Variables, 3> launchers{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
       {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", ""}}};
  for (const Variables& names : launchers) {
    const auto rank = number_in(environment, names.rank);
    const auto size = number_in(environment, names.size);
    if (!rank || !size) continue;
    // srun may set PMI's variables too, but only mpirun gives the number of ranks on a machine.
    const bool is_from_srun = !environment(names.local_size) && !std::string_view{names.rank}.starts_with("OMPI");
    if (is_from_srun && is_in_interactive_step(environment)) return std::nullopt;
    if (!is_possible({*rank, *size}))
      throw InputError{ErrorCode::out_of_range,
                       formatted("{} is {}, but {} is {}", names.rank, *rank, names.size, *size)};
    const std::size_t local_rank =
        number_in(environment, names.local_rank).value_or(number_in(environment, "SLURM_LOCALID").value_or(*rank));
    return Rank{{*rank, *size},
                {local_rank, std::max<std::size_t>(1, number_in(environment, names.local_size).value_or(1))},
                names.rank};
  }
  return std::nullopt;
}

unsigned threads_of_rank(Shard on_node, unsigned own_cores, unsigned launchers_cores) {
  const std::size_t cores = std::max(own_cores, launchers_cores);
  return std::clamp<std::size_t>(cores / on_node.count + (on_node.index < cores % on_node.count ? 1 : 0), 1, own_cores);
}

std::vector<std::uint32_t> slice_of(std::span<const double> work, std::span<const Shard> slices) {
  std::vector<std::uint32_t> units(work.size());
  std::iota(units.begin(), units.end(), 0);
  for (const Shard cut : slices) units = deal(std::move(units), work, cut);
  return units;
}

}  // namespace seedjudge::runs
