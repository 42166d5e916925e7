#include "contest/worker/judging.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "arena/challenge/open.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/rules/commitment.hpp"
#include "contest/source/source_files.hpp"
#include "runs/run_plan.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

/// The entry cannot be built or started, for a reason that its entrant may read.
struct Unfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Says what happened on a hidden instance in words that the solver has no say in.
std::string withheld_reason(const SolverRun& run, const Rejection& rejection, const Terms& terms) {
  if (run.solution) return formatted("the verifier rejects the solution, with the code {}", rejection.code);
  switch (run.outcome) {
    case Outcome::crashed:
      return run.failure.starts_with("the solver was ended by SIG") ? run.failure : "the solver ended with an error";
    case Outcome::timed_out:
      return "the solver had no answer at the time limit of " +
             pages::duration_figure(Seconds{terms.time_limit}.count());
    case Outcome::out_of_memory:
      return formatted("the solver and its files passed the memory limit of {} bytes", terms.memory_limit);
    case Outcome::too_many_processes:
      return formatted("the solver passed the limit of {} processes and threads", Limits{}.processes);
    case Outcome::too_much_output:
      return "the solver wrote too much";
    case Outcome::garbled_answer:
      return "the solver's answer is not in the challenge's format";
    default:
      return "the solver gave no answer";
  }
}

class EntryJudge {
 public:
  EntryJudge(const JobFolder& folder, const Json& json, const Resources& resources)
      : folder_{folder},
        order_{order_in(json)},
        terms_{order_.terms},
        challenge_{identified_challenge(terms_.challenge)},
        resources_{.threads = resources.threads,
                   .device = order_.solver.device,
                   .recount = terms_.recount_sample ? Recount::sample_of(*terms_.recount_sample) : Recount::all()},
        has_gpu_{resources.device != Device::cpu && terms_.machine != cpu_machine} {
    solver_.settings = order_.solver.settings;
    solver_.limits.time = terms_.time_limit;
    for (const Json& path : list_at(json, "hidden")) solver_.isolation.hidden.emplace_back(path.get<std::string>());
    for (const Json& path : list_at(json, "shared")) solver_.isolation.shared.emplace_back(path.get<std::string>());
  }

  JobReport run() {
    try {
      prepare_solver();
      // The public instances come first, since a solver could print there what it remembers of others.
      for (std::int64_t number = 0; terms_.shown.nonces > 0 && number < terms_.shown.cases(); ++number)
        run_public_case(number);
      for (std::int64_t number = 0; number < terms_.hidden.cases(); ++number) run_hidden_case(number);
    } catch (const Unfit& unfit) {
      // A finalist has been built and run before, so this worker lacks something.
      if (order_.is_final)
        throw MachineError{ErrorCode::missing_dependency,
                           formatted("an entry that has run before does not here: {}", unfit.what())};
      report_ = {.failure = without_own_paths(unfit.what()), .build_log = report_.build_log};
    }
    return std::move(report_);
  }

 private:
  [[nodiscard]] fs::path source() const { return folder_.root / "solver"; }

  [[nodiscard]] std::string without_own_paths(std::string text) const {
    boost::replace_all(text, source().native() + '/', "");
    boost::replace_all(text, source().native(), "the solver");
    boost::replace_all(text, ", or add --share PATH", "");  // Only the organiser can.
    return text;
  }

  /// Bad input in this step is the entrant's, unless the challenge's own programs are at fault.
  template <class Step>
  static auto on_the_entrant(const Step& step) try {
    return step();
  } catch (const InputError& error) {
    if (error.code == ErrorCode::challenge_failed) throw;
    throw Unfit{error.what()};
  }

  void prepare_solver() {
    if (order_.solver.device == Device::gpu && !has_gpu_)
      throw Unfit{"the solver asks for a GPU, and the machine that ranks this board has none"};
    if (!order_.solver.built_in.empty()) {
      solver_.name = order_.solver.built_in;
      solver_.placement = terms_.ranking == Ranking::time ? Placement::resident : Placement::own_process;
      return;
    }
    write_source(unpack_source(map_file(folder_.source()).bytes()), source());
    solver_.name = source();
    solver_.limits.memory = terms_.memory_limit;
    // The plans then find this build in the cache.
    built_ = on_the_entrant([&] {
      return build_solver_folder(source(), manifest_in(source(), challenge_.name()), solver_.isolation,
                                 {terms_.build_time, terms_.memory_limit, max_built_bytes});
    });
    report_.build_log = built_->build_log();
  }

  /// A plan for one case, with what a receipt says of it.
  struct PlannedCase {
    std::unique_ptr<runs::RunPlan> plan;
    runs::Job job;
    std::optional<MadeInstance> own_instance;  ///< The organiser's files are read once.
  };

  PlannedCase plan_case(const InstanceSet& set, std::int64_t number, const Seed& seed) {
    InstanceRequest instance{challenge_, Settings::parse(terms_.track), seed};
    if (!set.files.empty())
      for (const Input& input : set.files[number]) instance.inputs.push_back(folder_.file_of(input));
    PlannedCase planned;
    if (const InstanceSource checked{instance}; !checked.is_generated())
      planned.own_instance = make_instance(checked, resources_);
    on_the_entrant([&] {
      planned.plan = std::make_unique<runs::RunPlan>(Request{instance, solver_}, runs::RunOptions{folder_.root / "run"},
                                                     resources_.device);
      planned.job =
          planned.plan->settle(runs::JobKind::batch, runs::NonceList{0, static_cast<std::uint64_t>(set.nonces)});
    });
    report_.machine = planned.plan->machine(resources_.threads.size(), 1);
    return planned;
  }

  [[nodiscard]] WorkItem item_of(const PlannedCase& planned, std::uint64_t nonce) const {
    const MadeInstance made = planned.own_instance
                                  ? *planned.own_instance
                                  : make_instance(planned.plan->plan().source().at(std::nullopt, nonce), resources_);
    return {.nonce = nonce, .instance = made.instance, .description = made.result.instance, .judges_saves = false};
  }

  void run_public_case(std::int64_t number) {
    const PlannedCase planned = plan_case(terms_.shown, number, Seed::from_text(public_seed));
    for (std::int64_t nonce = 0; nonce < terms_.shown.nonces; ++nonce) {
      const WorkItem item = item_of(planned, nonce);
      runs::Record record =
          runs::record_of(on_the_entrant([&] { return planned.plan->execute(item, resources_); }), nonce, {});
      record.notes.clear();
      record.trace.saves.clear();
      if (auto& rejection = record.judgement.verdict.rejection)
        rejection->message = without_own_paths(rejection->message);
      report_.shown.push_back({number, std::move(record)});
    }
  }

  void run_hidden_case(std::int64_t number) {
    const PlannedCase planned = plan_case(terms_.hidden, number, order_.seed);
    report_.runs.push_back(planned.job);
    for (std::int64_t nonce = order_.first_nonce; nonce < order_.first_nonce + order_.nonces; ++nonce) {
      const Result result = solve_hidden(planned, item_of(planned, nonce));
      InstanceReport& report = report_.hidden.emplace_back(InstanceReport{number, runs::record_of(result, nonce, {})});
      runs::Record& record = report.record;
      record.notes.clear();
      record.trace = {};
      if (auto& rejection = record.judgement.verdict.rejection)
        rejection = {.code = rejection->code, .message = withheld_reason(*result.solver, *rejection, terms_)};
      if (!record.valid()) record.judgement.verdict.metrics.clear();
      if (record.valid() && order_.is_final) report.solution_file = keep(*result.solver->solution);
    }
  }

  /// Here an error's message could hold what the solver has seen, so it costs the instance and is not passed on.
  [[nodiscard]] Result solve_hidden(const PlannedCase& planned, const WorkItem& item) const try {
    return on_the_entrant([&] { return planned.plan->execute(item, resources_); });
  } catch (const Unfit&) {
    return {.instance = *item.description,
            .solver = SolverRun{.outcome = Outcome::no_answer},
            .judgement = Judgement{.verdict = {Rejection{.code = std::string{name_of(Outcome::no_answer)}}}}};
  }

  [[nodiscard]] std::optional<Digest> keep(const AnySolution& solution) const {
    const fs::path file = folder_.root / challenge_.compact_solution_name();
    challenge_.write_solution(solution, file, {resources_.threads});
    if (std::cmp_greater(fs::file_size(file), order_.kept_bytes)) return std::nullopt;
    const Digest hash = hash_file(file);
    fs::rename(file, folder_.solution(hash));
    return hash;
  }

  const JobFolder& folder_;
  const JobOrder order_;
  const Terms& terms_;
  const AnyChallenge& challenge_;
  const Resources resources_;
  const bool has_gpu_;
  SolverRequest solver_;
  std::optional<SolverFolder> built_;
  JobReport report_;
};

}  // namespace

void write_order(const JobFolder& folder, const JobOrder& order, const Isolation& isolation) {
  Json json = order_json(order);
  json["hidden"] = std::vector<std::string>(isolation.hidden.begin(), isolation.hidden.end());
  json["shared"] = std::vector<std::string>(isolation.shared.begin(), isolation.shared.end());
  write_file(folder.order(), line_of(json));
}

void judge_job(const JobFolder& folder, const Resources& resources) {
  const Json order = parse_object(InputFile{folder.order()}.bytes());
  write_file(folder.report(), line_of(report_json(EntryJudge{folder, order, resources}.run())));
}

}  // namespace seedjudge::contest
