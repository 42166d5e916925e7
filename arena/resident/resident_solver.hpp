#pragma once

#include <atomic>
#include <mutex>

#include "arena/resident/file_views.hpp"
#include "arena/resident/round_timer.hpp"
#include "arena/runner.hpp"
#include "arena/sandbox/sandbox.hpp"

namespace seedjudge::resident {

/// How to start a solver's process.
struct Hosting {
  std::string name;  ///< For messages.
  sandbox::Task task;
  Device memory = Device::cpu;
  bool warms_up = false;                      ///< It takes effect where the challenge ranks by time.
  std::uint64_t largest_answer = UINT64_MAX;  ///< In bytes.
};

/// A task that starts a host with a shell `command`, which is followed by the memory's name and the arguments.
sandbox::Task host_task(sandbox::Task task, const std::string& command, Device memory,
                        const std::vector<std::string>& arguments);
/// A task that starts this program again, as host.hpp describes. Throws MachineError if the program cannot serve so.
sandbox::Task host_task(sandbox::Task task, Device memory, const std::vector<std::string>& arguments);

/// A solver that stays loaded in processes of its own: one for each thread that calls `run` at the same time.
/// A process is replaced after it fails, and before it would meet an instance, or the structure of one, a second time.
class ResidentSolver {
 public:
  ResidentSolver(const AnyChallenge& challenge, Hosting hosting);
  ~ResidentSolver();

  /// Fills in how the run went, and returns the solver's remarks. Throws InputError if the solver cannot be loaded.
  std::vector<Message> run(const AnyInstance& instance, const RoundTerms& terms, const Context& context,
                           SolverRun& run);
  /// Loads the solver on trial, and throws as `run` would if it cannot be. Any other fault is left for `run` to meet.
  void try_loading();
  /// Ends the processes that are idle, and waits until nothing is left of them.
  void release();

  [[nodiscard]] Device memory() const { return hosting_.memory; }

 private:
  class Process;

  std::unique_ptr<Process> take_idle(const InstanceView& view, const Context& context);
  void load(Process& process, Progress& progress);
  bool warm_up(Process& process, const AnyInstance& instance, const InstanceView& view, const RoundTerms& terms,
               const Context& context);

  Hosting hosting_;
  FileViews file_views_;
  const ArrayViews& views_;
  std::atomic<bool> warms_up_;
  std::atomic<bool> has_loaded_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Process>> idle_;
};

/// The median time of a round on this instance with a solver that does nothing, but answers with arrays as large as the
/// solution's. Every solver's time includes it, and no trick can gain more.
Seconds protocol_cost(const AnyChallenge& challenge, const AnyInstance& instance, const AnySolution& solution,
                      Device memory, const Context& context);

}  // namespace seedjudge::resident
