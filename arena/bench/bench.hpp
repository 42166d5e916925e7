#pragma once

#include "arena/pipeline.hpp"
#include "common/report/statistics.hpp"

// Several solvers on the same instances, taking turns, with every answer verified.
namespace seedjudge {

/// A track key, and the values that it takes in turn.
struct SweptKey {
  /// Reads "key=value,value".
  static SweptKey parse(std::string_view text);

  std::string key;
  std::vector<std::string> values;
};

struct BenchRequest {
  InstanceRequest instance;
  std::vector<SweptKey> sweeps;  ///< Every combination is run.
  /// Each is NAME or NAME:key=value,key=value. With none at all, the best solver for the device runs.
  std::vector<std::string> solvers;
  /// These run too, and ratios are to the fastest that succeeds. With none, they are to the first solver.
  std::vector<std::string> baselines;
  Settings settings;  ///< Each goes to the solvers that have such a setting.
  unsigned warmups = 1;
  unsigned repeats = 5;
  bool fresh = false;  ///< Each round has an instance of its own, with the next nonce.

  std::optional<std::filesystem::path> csv;
  /// External solvers, which `baselines` may name too. With any, each round takes the next nonce.
  std::vector<std::string> commands;
  SolverRequest conditions;  ///< The limits and isolation of every solver.
};

/// No time counts as shorter, so that one forged or freak figure cannot outweigh all others in a mean of ratios.
inline constexpr Seconds time_floor{1e-6};

/// What a solver did, if it got through every round. Times are in seconds, of the rounds that count.
struct Measurement {
  statistics::Spread total;                    ///< By the judge's clock, from host memory to host memory.
  std::optional<statistics::Spread> resident;  ///< From device memory to device memory, as a built-in solver claims it.
  std::optional<std::size_t> peak_device_bytes;
  std::optional<Quality> quality;  ///< The median.
  /// What `total` would be for a solver that did nothing, if it was timed as a resident solver.
  std::optional<Seconds> protocol;
  Workload workload;
  Facts notes;

  /// The time that rates are taken from, and ratios among built-in solvers.
  [[nodiscard]] Seconds working_time() const { return std::max(Seconds{resident.value_or(total).median}, time_floor); }
};

/// One solver on one track.
struct BenchRow {
  std::string track;
  std::string instance_hash;  ///< Of the first round that counts.
  std::string solver;
  Device device = Device::cpu;
  bool is_baseline = false;
  std::optional<Measurement> measured;
  std::string failure;  ///< Why there is no measurement.
  bool rejected = false;
  bool sampled = false;  ///< A verdict rests on a sample.
  bool fresh = false;    ///< No two rounds had the same instance.

  std::string baseline;                 ///< The solver that the speed-ups are over, if any succeeded.
  std::optional<double> speedup;        ///< In working time or, beside an external solver, by the judge's clock.
  std::optional<double> total_speedup;  ///< With transfers.
  std::optional<double> bytes_per_second;
  std::optional<double> flops_per_second;
  std::optional<double> copy_share;  ///< Of the device's measured copy rate.
  std::string doubt;                 ///< Why its times are too good to take on trust, if they are.
  std::string stderr_tail;           ///< An external solver's, if it failed.
  std::string stdout_tail;
};

struct BenchReport {
  Facts setup;  ///< The challenge, the seed and the rounds.
  Facts machine;
  std::vector<BenchRow> rows;

  /// No answer was wrong, and no solver failed but a baseline that had another to stand in for it.
  [[nodiscard]] bool succeeded() const;
};

/// A failure goes in its row. Bad input or a fault of the machine is thrown only if there is nothing else to report.
BenchReport bench(const BenchRequest& request, const Resources& resources);

}  // namespace seedjudge
