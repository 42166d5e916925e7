#include "arena/resident/resident_solver.hpp"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <thread>
#include <unordered_set>

#include "arena/folder/unseen.hpp"
#include "arena/resident/host.hpp"
#include "arena/sandbox/session.hpp"
#include "common/system/persistent_thread.hpp"
#include "common/text/format.hpp"

namespace seedjudge::resident {
namespace {

constexpr Seconds time_to_load{120};
constexpr Seconds time_to_warm_up{30};

/// A session dies with the thread that starts it, and the caller's thread may end first.
std::unique_ptr<sandbox::Session> start_session(sandbox::Task task, unsigned threads) {
  task.variables["OMP_NUM_THREADS"] = std::to_string(threads);
  std::packaged_task start{[&] { return std::make_unique<sandbox::Session>(task); }};
  run_on_persistent_thread([&] { start(); }).wait();
  return start.get_future().get();
}

InstanceView view_with_fingerprints(const ArrayViews& views, const AnyInstance& instance) {
  InstanceView view = views.view(instance);
  if (view.fingerprints.empty()) view.fingerprints.push_back(view.data.fingerprint());
  return view;
}

std::string unseen_files(const sandbox::Task& task, std::string_view complaint) {
  return task.folder ? folder::why_unseen(complaint, task.isolation.folder_origin, *task.folder) : "";
}

/// A solver's words must not steer the terminal that shows them.
std::string fit_to_show(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  return printable(text, /*kept=*/"\n\t");
}

}  // namespace

sandbox::Task host_task(sandbox::Task task, const std::string& command, Device memory,
                        const std::vector<std::string>& arguments) {
  task.command = formatted("exec {} {}", command, name_of(memory));
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    task.variables[formatted("SEEDJUDGE_HOST_{}", at)] = arguments[at];
    task.command += formatted(" \"$SEEDJUDGE_HOST_{}\"", at);
  }
  // The driver would otherwise load a kernel at its first launch, which may be on the clock.
  if (memory == Device::gpu) task.variables["CUDA_MODULE_LOADING"] = "EAGER";
  return task;
}

sandbox::Task host_task(sandbox::Task task, Device memory, const std::vector<std::string>& arguments) {
  if (!can_host())
    throw MachineError{ErrorCode::unsupported,
                       "this program cannot give a solver a process of its own, because its main function does not "
                       "call seedjudge::resident::serve_if_asked"};
  const std::vector<std::filesystem::path> files = program_files();
  task.isolation.shared.insert(task.isolation.shared.end(), files.begin(), files.end());
  task.variables["SEEDJUDGE_HOST"] = task.isolation.sandboxed ? files.front() : running_program();
  return host_task(std::move(task), formatted("\"$SEEDJUDGE_HOST\" {}", host_option), memory, arguments);
}

class ResidentSolver::Process {
 public:
  Process(const Hosting& hosting, unsigned threads)
      : session{start_session(hosting.task, threads)},
        timer{session->socket().number(), hosting.memory, hosting.largest_answer} {}

  [[nodiscard]] bool has_seen(const InstanceView& view) const {
    return std::ranges::any_of(view.fingerprints, [&](std::size_t print) { return seen_.contains(print); });
  }

  TimedRound time(const InstanceView& view, const RoundTerms& terms, const Context& context) {
    seen_.insert(view.fingerprints.begin(), view.fingerprints.end());
    return timer.time(view, terms, context);
  }

  /// Ends the process after a round that broke down. The sandbox knows best why a process has hung up.
  sandbox::Ending end(TimedRound& round) const {
    constexpr Seconds time_to_exit{1};
    const bool hung_up = round.outcome == Outcome::crashed;
    for (const Stopwatch waited; hung_up && session->is_running() && waited.elapsed() < time_to_exit;)
      std::this_thread::sleep_for(std::chrono::microseconds{200});
    const bool ended_by_itself = !session->is_running();
    session->kill(Outcome::timed_out);
    sandbox::Ending ending = session->finish();
    const bool passed_a_limit = ending.outcome != Outcome::answered && ending.outcome != Outcome::timed_out &&
                                ending.outcome != Outcome::crashed;
    if (passed_a_limit || (hung_up && ending.outcome == Outcome::crashed)) {
      round.outcome = ending.outcome;
      round.failure = ending.failure;
      round.answer.reset();
    } else if (hung_up && ended_by_itself) {
      round.failure = "the solver ended its process without an answer";
    }
    if (round.outcome == Outcome::crashed && !round.last_words.empty()) round.failure = round.last_words;
    return ending;
  }

  const std::unique_ptr<sandbox::Session> session;
  RoundTimer timer;

 private:
  std::unordered_set<std::size_t> seen_;
};

ResidentSolver::ResidentSolver(const AnyChallenge& challenge, Hosting hosting)
    : hosting_{std::move(hosting)},
      file_views_{challenge},
      views_{challenge.array_views() != nullptr ? *challenge.array_views() : file_views_},
      warms_up_{hosting_.warms_up && !hosting_.task.isolation.under && challenge.info().ranking == Ranking::time} {}

ResidentSolver::~ResidentSolver() = default;

void ResidentSolver::release() {
  const std::lock_guard lock{mutex_};
  idle_.clear();
}

void ResidentSolver::try_loading() try {
  if (has_loaded_ || hosting_.task.isolation.under) return;
  Process process{hosting_, /*threads=*/1};
  load(process, Progress::silent());
} catch (const Breakdown&) {
  return;
}

/// A process that is ready for the instance, if there is one.
std::unique_ptr<ResidentSolver::Process> ResidentSolver::take_idle(const InstanceView& view, const Context& context) {
  std::unique_ptr<Process> process;
  {
    const std::lock_guard lock{mutex_};
    if (idle_.empty()) return nullptr;
    process = std::move(idle_.back());
    idle_.pop_back();
  }
  if (process->has_seen(view)) return nullptr;
  try {
    process->timer.prepare(view, context);
  } catch (const Breakdown&) {
    return nullptr;  // It failed after its last answer, which is no fault on this instance.
  }
  return process;
}

void ResidentSolver::load(Process& process, Progress& progress) {
  try {
    // A debugger waits for its user before it starts the solver.
    const Seconds limit = hosting_.task.isolation.under ? Seconds::max() : time_to_load;
    if (const auto cause = process.timer.await_loading(limit, progress)) {
      // A solver that has loaded before must not end the batch.
      if (has_loaded_) throw Breakdown{Outcome::no_answer, cause->what()};
      throw InputError{cause->code,
                       formatted("{}: {}{}", hosting_.name, cause->what(), unseen_files(hosting_.task, cause->what()))};
    }
  } catch (const Breakdown& breakdown) {
    if (breakdown.outcome != Outcome::timed_out) throw;
    throw Breakdown{Outcome::timed_out, formatted("the solver had not loaded after {} s", time_to_load.count())};
  }
  has_loaded_ = true;
}

/// Returns whether the process has survived. The answer is not looked at.
bool ResidentSolver::warm_up(Process& process, const AnyInstance& instance, const InstanceView& view,
                             const RoundTerms& terms, const Context& context) {
  const auto other = views_.warm_up(instance, Seed{}, {context.threads, context.device});
  if (!other) return true;
  const InstanceView other_view = view_with_fingerprints(views_, *other);
  if (std::ranges::find_first_of(other_view.fingerprints, view.fingerprints) != other_view.fingerprints.end())
    return true;
  process.timer.prepare(other_view, context);
  const RoundTerms rehearsal{.settings = terms.settings,
                             .time_limit = terms.time_limit,
                             .cutoff = terms.cutoff.value_or(time_to_warm_up),
                             .keeps_answer = false};
  if (!process.time(other_view, rehearsal, context).ended_in_order()) return false;
  process.session->take_printed();
  return true;
}

std::vector<Message> ResidentSolver::run(const AnyInstance& instance, const RoundTerms& terms, const Context& context,
                                         SolverRun& run) {
  const InstanceView view = view_with_fingerprints(views_, instance);
  std::unique_ptr<Process> process = take_idle(view, context);
  TimedRound round;
  try {
    while (!process) {
      process = std::make_unique<Process>(hosting_, context.threads.size());
      load(*process, context.progress);
      if (!warms_up_ || warm_up(*process, instance, view, terms, context)) {
        process->timer.prepare(view, context);
        break;
      }
      // A solver need only solve the instances that count, so it now starts cold.
      warms_up_ = false;
      process.reset();
    }
    round = process->time(view, terms, context);
    if (round.outcome == Outcome::timed_out) round.failure = "the solver had saved no answer at the time limit";
    if (round.ended_in_order()) {
      sandbox::Printed printed = process->session->take_printed();
      run.stdout_tail = fit_to_show(std::move(printed.stdout_tail));
      run.stderr_tail = fit_to_show(std::move(printed.stderr_tail));
      const std::lock_guard lock{mutex_};
      idle_.push_back(std::exchange(process, nullptr));
    }
  } catch (const Breakdown& breakdown) {
    round = {breakdown.outcome, breakdown.what()};
  }
  if (process) {
    sandbox::Ending ending = process->end(round);
    if (round.outcome == Outcome::crashed) round.failure += unseen_files(hosting_.task, round.last_words);
    run.stdout_tail = fit_to_show(std::move(ending.stdout_tail));
    run.stderr_tail = fit_to_show(std::move(ending.stderr_tail));
  }

  run.seconds = round.seconds;
  run.outcome = round.outcome;
  run.failure = round.failure;
  for (const auto& save : round.history.saves) {
    try {
      run.saves.push_back({save.time, views_.to_solution(instance, save.answer)});
    } catch (const MalformedSolution&) {
      run.saves.push_back({save.time});
    }
  }
  if (!round.answer) return std::move(round.remarks);
  try {
    run.solution = views_.to_solution(instance, *round.answer);
    run.time_limited = round.outcome == Outcome::timed_out;
    run.failure.clear();
  } catch (const MalformedSolution& error) {
    run.outcome = Outcome::garbled_answer;
    run.failure = error.what();
  }
  return std::move(round.remarks);
}

Seconds protocol_cost(const AnyChallenge& challenge, const AnyInstance& instance, const AnySolution& solution,
                      Device memory, const Context& context) try {
  constexpr std::size_t rounds = 9;
  const FileViews file_views{challenge};
  const ArrayViews& views = challenge.array_views() != nullptr ? *challenge.array_views() : file_views;
  const InstanceView view = views.view(instance);
  RoundTerms terms{.keeps_answer = false};
  for (const NamedArray& array : views.to_answer(instance, solution).arrays)
    terms.settings.add(array.name, formatted("{}:{}", static_cast<unsigned>(array.type), array.size()));

  const sandbox::Session session{
      host_task({.with_gpu = memory == Device::gpu, .isolation = {.sandboxed = false}}, memory, {"empty"})};
  RoundTimer timer{session.socket().number(), memory};
  timer.await_loading(time_to_load, context.progress);
  std::vector<Seconds> times;
  while (times.size() < rounds) {
    timer.prepare(view, context);
    const TimedRound round = timer.time(view, terms, context);
    if (round.outcome != Outcome::answered) throw Breakdown{round.outcome, round.failure};
    times.push_back(round.seconds);
  }
  std::ranges::sort(times);
  return times[rounds / 2];
} catch (const Breakdown& breakdown) {
  throw MachineError{ErrorCode::process_failed,
                     formatted("cannot measure the cost of the protocol: {}", breakdown.what())};
}

}  // namespace seedjudge::resident
