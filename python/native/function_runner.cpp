#include "python/native/function_runner.hpp"

#include "arena/runner.hpp"
#include "arena/save_history.hpp"
#include "python/native/arrays.hpp"
#include "python/native/bindings.hpp"

namespace seedjudge::python {
namespace {

class FunctionRunner final : public Runner {
 public:
  FunctionRunner(nb::handle function, const SolverRequest& request)
      : Runner{{.name = request.name.value()}, request.settings},
        function_{function},
        time_limit_{request.limits.time} {}

  [[nodiscard]] bool is_external() const override { return true; }

  SolverRun run(const SolverInput& problem, const Seed& seed, const Context& context,
                const JobCache& /*cache*/) override {
    SolverRun run{.name = info().name, .settings = settings(), .seed = seed, .time_limit = time_limit_};
    run.command = run.name;  // Reports then show its log, and that it had no sandbox.
    const ViewsOf views{problem.challenge};
    const Answers answers = call(problem, views->view(problem.instance).data, context, run);
    for (const auto& save : answers.history.saves) {
      try {
        run.saves.push_back({save.time, views->to_solution(problem.instance, save.answer)});
      } catch (const MalformedSolution&) {
        run.saves.push_back({save.time});
      }
    }
    try {
      if (answers.last) run.solution = views->to_solution(problem.instance, *answers.last);
      run.time_limited = answers.last && run.outcome == Outcome::timed_out;
    } catch (const MalformedSolution& error) {
      run.outcome = Outcome::garbled_answer;
      run.failure = error.what();
    }
    return run;
  }

 private:
  struct Answers {
    std::optional<Arrays> last;
    SaveHistory<Arrays> history;
  };

  /// Fills in the run's outcome and time.
  Answers call(const SolverInput& problem, const Arrays& instance, const Context& context, SolverRun& run) const {
    const nb::gil_scoped_acquire gil;
    nb::dict given_settings;
    for (const auto& [key, value] : settings().values()) given_settings[key.c_str()] = value;
    const auto answers = std::make_shared<Answers>();
    const auto keep_save = [answers, keeps = problem.keeps_saves](double seconds, const nb::dict& saved) {
      if (!keeps) return;
      const Arrays arrays = borrowed(saved);
      std::size_t bytes = 0;
      for (const NamedArray& array : arrays.arrays) bytes += array.bytes.size();
      answers->history.add(Seconds{seconds}, arrays, bytes);
    };
    const nb::object ending = function_(Instance{{.challenge = problem.challenge, .in_memory = problem.instance}},
                                        lent(instance, Access::read, problem.instance), given_settings,
                                        run.seed.word(0), time_limit_ ? nb::cast(time_limit_->count()) : nb::none(),
                                        context.threads.size(), nb::cpp_function(keep_save));
    const auto text = [&](const char* name) { return nb::cast<std::string>(ending.attr(name)); };
    run.outcome = static_cast<Outcome>(std::ranges::find(outcome_names, text("outcome")) - outcome_names.begin());
    run.failure = text("failure");
    run.stderr_tail = text("log");
    run.seconds = Seconds{nb::cast<double>(ending.attr("seconds"))};
    if (const nb::object answer = ending.attr("answer"); !answer.is_none())
      answers->last = borrowed(nb::cast<nb::dict>(answer));
    return std::exchange(*answers, {});
  }

  nb::handle function_;
  std::optional<Seconds> time_limit_;
};

}  // namespace

void use_function(SolverRequest& request, nb::handle function) {
  if (request.command || request.limits.memory)
    throw InputError{ErrorCode::conflicting_options,
                     "a function runs in this process, so it takes no command or memory_limit; use a solver folder"};
  request.name = nb::cast<std::string>(function.attr("name"));
  request.isolation.sandboxed = false;
  request.make_own = [function](const SolverRequest& checked) {
    return std::make_unique<FunctionRunner>(function, checked);
  };
}

}  // namespace seedjudge::python
