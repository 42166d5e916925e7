#include "arena/resident/linked_solver.hpp"

#include <sys/resource.h>

#include <mutex>

#include "arena/resident/resident_solver.hpp"
#include "challenges/registry.hpp"
#include "common/system/machine.hpp"
#include "common/text/format.hpp"

namespace seedjudge::resident {
namespace {

Message note_remark(const Fact& note) {
  Message remark{"remark", "note", note.name, note.value.index()};
  std::visit(
      [&]<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::vector<std::string>>)
          for (const std::string& text : value) remark.add(text);
        else if constexpr (std::is_same_v<Value, double>)
          remark.add(shortest_text(value));
        else
          remark.add(value);
      },
      note.value);
  return remark;
}

Fact note_in(Message& remark) {
  Fact note{std::string{remark.take()}};
  const auto index = remark.take_number<std::size_t>();
  if (index == 0) note.value = remark.take_number<int>() != 0;
  if (index == 1) note.value = remark.take_number<std::int64_t>();
  if (index == 2) note.value = remark.take_number<double>();
  if (index == 3) note.value = std::string{remark.take()};
  if (index == 4)
    for (auto& texts = note.value.emplace<4>(); remark.has_more();) texts.emplace_back(remark.take());
  return note;
}

/// An encoded error has zero bytes between its fields, as a message has between its words.
Message error_remark(std::string_view encoded) {
  Message remark{"remark", "error"};
  for (std::size_t start = 0; start <= encoded.size();) {
    const std::string_view field = encoded.substr(start, encoded.find('\0', start) - start);
    remark.add(field);
    start += field.size() + 1;
  }
  return remark;
}

[[noreturn]] void throw_error_in(Message& remark) {
  std::string encoded{remark.take()};
  while (remark.has_more()) encoded += concat('\0', remark.take());
  throw_encoded_error(encoded);
}

class HostedRunner final : public Runner {
 public:
  HostedRunner(const AnyChallenge& challenge, const Solver& solver, const SolverRequest& request,
               std::unique_ptr<Runner> in_judge)
      : Runner{in_judge->info(), in_judge->settings()},
        limits_{request.limits},
        in_judge_{std::move(in_judge)},
        solver_{challenge, hosting_of(solver, request)} {
    // A linked solver watches the clock itself and may return a little late, so only a hang is cut short. A memory
    // limit alone leaves the time to the solver.
    if (limits_.time && request.placement != Placement::judge) cutoff_ = 2 * *limits_.time + Seconds{2};
  }

  [[nodiscard]] bool is_external() const override { return false; }
  [[nodiscard]] std::optional<Device> resident_memory() const override { return solver_.memory(); }
  void release() override { solver_.release(); }

  SolverRun run(const SolverInput& problem, const Seed& seed, const Context& context, const JobCache& cache) override {
    if (problem.challenge.array_views() == nullptr && !FileViews{problem.challenge}.preserves(problem.instance)) {
      if (!limits_.memory) return in_judge_->run(problem, seed, context, cache);
      throw InputError{ErrorCode::unsupported,
                       formatted("a memory limit puts the solver in a process of its own, but {} has no array views, "
                                 "and does not load an instance that it has written",
                                 problem.challenge.name())};
    }
    SolverRun run{
        .name = info().name, .settings = settings(), .seed = seed, .time_limit = limits_.time, .device = info().device};
    const std::uint64_t job = cache.get([&] { return ++jobs_; });
    const RoundTerms terms{settings(), seed, limits_.time, cutoff_, job, problem.keeps_saves};
    for (Message& remark : solver_.run(problem.instance, terms, context, run)) apply(remark, run, context.progress);
    // A GPU solver notes this of an instance that it hands to the CPU.
    if (find_fact<std::string>(run.notes, "ran_on") == name_of(Device::cpu)) run.device = Device::cpu;
    return run;
  }

 private:
  static Hosting hosting_of(const Solver& solver, const SolverRequest& request) {
    const bool is_timed = request.placement == Placement::resident;
    const Device memory = is_timed && solver.solve_on_device ? Device::gpu : Device::cpu;
    const sandbox::Task task{.with_gpu = solver.info.device == Device::gpu,
                             .limits = {.processes = 1 << 16},
                             .isolation = {.sandboxed = false}};
    const std::string limit = std::to_string(request.limits.memory.value_or(0));
    return {solver.info.name, host_task(task, memory, {"linked", solver.challenge, solver.info.name, limit}), memory,
            is_timed};
  }

  void apply(Message& remark, SolverRun& run, Progress& progress) const {
    const std::string_view kind = remark.take();
    if (kind == "note") run.notes.push_back(note_in(remark));
    if (kind == "warning") progress.warn(remark.take());
    if (kind == "time_limited") run.time_limited = true;
    if (kind == "cost") run.device_cost = {Seconds{remark.take_number<double>()}, remark.take_number<std::size_t>()};
    if (kind == "code") run.failure_code = code_named(remark.take()).value_or(run.failure_code);
    if (kind == "error") throw_error_in(remark);
    if (kind == "out_of_memory") run.outcome = Outcome::out_of_memory;
    if (kind == "garbled") run.outcome = Outcome::garbled_answer;
  }

  Limits limits_;
  std::optional<Seconds> cutoff_;
  std::unique_ptr<Runner> in_judge_;
  ResidentSolver solver_;
  std::atomic<std::uint64_t> jobs_ = 0;
};

/// While it lives, the process can allocate only so much more. Unlike a limit on address space, it leaves CUDA working.
class MemoryAllowance {
 public:
  explicit MemoryAllowance(std::uint64_t bytes) {
    getrlimit(RLIMIT_DATA, &original_);
    rlimit limit = original_;
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, (kernel_figure("/proc/self/status", "VmData:", 0) << 10) + bytes);
    setrlimit(RLIMIT_DATA, &limit);
  }
  ~MemoryAllowance() { setrlimit(RLIMIT_DATA, &original_); }
  MemoryAllowance(const MemoryAllowance&) = delete;
  MemoryAllowance& operator=(const MemoryAllowance&) = delete;

 private:
  rlimit original_{};
};

class LinkedHost final : Progress {
 public:
  LinkedHost(SolverSide& side, const AnyChallenge& challenge, const Solver& solver, std::uint64_t memory_limit)
      : side_{side},
        file_views_{challenge},
        views_{challenge.array_views() != nullptr ? *challenge.array_views() : file_views_},
        solver_{solver},
        memory_limit_{memory_limit},
        takes_saves_{challenge.info().ranking == Ranking::quality} {}

  void prepare() {
    if (!threads_ || threads_->size() != side_.threads) threads_.emplace(side_.threads);
    solution_.reset();
  }

  std::optional<std::string> solve() try {
    Settings settings;
    for (const seedjudge_setting& setting : std::span{side_.settings, side_.setting_count})
      settings.add(setting.name, setting.value);
    const Facts notes = side_.memory == SEEDJUDGE_DEVICE ? solver_.solve_on_device(side_, settings)
                                                         : solve_on_host(std::move(settings));
    for (const Fact& note : notes) send(note_remark(note));
    return std::nullopt;
  } catch (const SolverError& error) {
    send(Message{"remark", "code", code_name(error.code)});
    return error.what();
  } catch (const MalformedSolution& error) {
    send(Message{"remark", "garbled"});
    return error.what();
  } catch (const Error& error) {
    send(error_remark(encode_current_error()));
    return error.what();
  } catch (const std::bad_alloc&) {
    send(Message{"remark", "out_of_memory"});
    return memory_limit_ > 0 ? formatted("the solver passed the memory limit of {} bytes", memory_limit_)
                             : "the solver ran out of memory";
  }

 private:
  [[nodiscard]] AnyInstance instance() const {
    Arrays data;
    for (const seedjudge_parameter& parameter : std::span{side_.parameters, side_.parameter_count})
      data.parameters.emplace_back(parameter.name, parameter.value);
    for (const seedjudge_array& array : std::span{side_.arrays, side_.array_count})
      data.add_view(array.name, Element{array.type},
                    std::span{static_cast<const std::byte*>(array.data), array.size * bytes_of(Element{array.type})});
    return views_.to_instance(data);
  }

  void put_answer(const AnyInstance& given, const AnySolution& solution, ThreadPool& threads) {
    for (const NamedArray& array : views_.to_answer(given, solution).arrays) {
      void* room = side_.allocate(&side_, array.name.c_str(), static_cast<std::uint32_t>(array.type), array.size());
      copy_on_host(static_cast<std::byte*>(room), array.bytes, threads);
    }
  }

  Facts solve_on_host(Settings settings) {
    const AnyInstance given = instance();
    if (std::exchange(job_, side_.job()) != side_.job()) cache_ = {};
    SolveRequest request{{*threads_, solver_.info.device, *this}, std::move(settings), side_.whole_seed(), {}, cache_};
    if (side_.time_limit > 0) request.time_limit = Seconds{side_.time_limit};
    if (takes_saves_)
      request.on_save = [&](const AnySolution& best) {
        const std::lock_guard lock{sending_};
        ThreadPool alone{1};
        put_answer(given, best, alone);
        side_.save(&side_);
      };
    Solved<AnySolution> solved = [&] {
      std::optional<MemoryAllowance> allowance;
      if (memory_limit_ > 0) allowance.emplace(memory_limit_);
      return solver_.solve(given, request);
    }();
    solution_ = solved.solution;
    put_answer(given, *solution_, *threads_);
    if (solved.time_limited) send(Message{"remark", "time_limited"});
    if (const auto cost = solved.resident)
      send(Message{"remark", "cost", shortest_text(cost->time.count()), cost->peak_bytes});
    return std::move(solved.notes);
  }

  void warn(std::string_view message) override { send(Message{"remark", "warning", message}); }

  void send(const Message& remark) {
    const std::lock_guard lock{sending_};
    side_.channel().send(remark);
  }

  SolverSide& side_;
  FileViews file_views_;
  const ArrayViews& views_;
  const Solver& solver_;
  std::uint64_t memory_limit_;
  bool takes_saves_;
  std::optional<ThreadPool> threads_;
  std::optional<AnySolution> solution_;  ///< It is freed off the clock.
  std::uint64_t job_ = 0;
  JobCache cache_;
  std::mutex sending_;
};

}  // namespace

std::unique_ptr<Runner> make_hosted_runner(const AnyChallenge& challenge, const Solver& solver,
                                           const SolverRequest& request, std::unique_ptr<Runner> in_judge) {
  return std::make_unique<HostedRunner>(challenge, solver, request, std::move(in_judge));
}

void serve_linked(SolverSide& side, std::string_view challenge, std::string_view name, std::uint64_t memory_limit) {
  const Solver& solver = find_solver(challenge, name);
  if (solver.info.device == Device::gpu)
    if (const auto cause = why_no_gpu()) throw MachineError{ErrorCode::no_gpu, *cause};
  LinkedHost host{side, find_challenge(challenge), solver, memory_limit};
  side.serve([&](SolverSide& /*call*/) { return host.solve(); }, [&] { host.prepare(); });
}

}  // namespace seedjudge::resident
