#include <thread>

#include "arena/pipeline.hpp"
#include "arena/resident/host.hpp"
#include "challenges/registry.hpp"
#include "challenges/transpose/challenge.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"

namespace seedjudge::test {
namespace {

/// It strikes instances whose solver seed is odd, and notes its process.
const SolverRegistration<transpose::Transposition> moody{
    {.name = "moody", .preference = -1, .settings = {{"mood", "calm", ""}}},
    [](const transpose::Instance& instance, const SolveRequest& request) {
      const std::string mood = request.seed.word(0) % 2 == 1 ? request.settings.text("mood") : "calm";
      if (mood == "crash") std::abort();
      if (mood == "hang") std::this_thread::sleep_for(std::chrono::hours{1});
      if (mood == "give_up") throw SolverError{"no luck"};
      if (mood == "refuse") throw InputError{ErrorCode::unsupported, "not this one", "a.mtx", 3};
      request.context.progress.warn("mind the gap");
      return Solved<sparse::Matrix>{
          run_solver<transpose::Transposition>(instance, "reference").solution.as<sparse::Matrix>(),
          true,
          {{"process", std::int64_t{getpid()}}, {"ratio", 0.1}, {"words", std::vector<std::string>{"a", ""}}}};
    }};

Plan moody_plan(const std::string& mood, std::optional<Seconds> time_limit = {}) {
  return {{{find_challenge("transpose"), Settings::parse("family=uniform,n=50"), Seed{}},
           {.name = "moody",
            .settings = Settings::parse("mood=" + mood),
            .limits = {.time = time_limit},
            .placement = Placement::own_process}},
          Device::cpu};
}

/// Runs the solver on the next instance, with a seed that it strikes or one that it spares.
SolverRun run_moody(const Plan& plan, bool is_struck, Progress& progress = Progress::silent()) {
  static std::uint64_t nonce = 0;
  while (plan.source().at(std::nullopt, ++nonce).solver_seed().word(0) % 2 != (is_struck ? 1 : 0)) continue;
  const Result result = execute(plan, {.nonce = nonce}, {two_threads().threads, Device::cpu, progress});
  EXPECT_EQ(result.rejected(), result.solver->outcome != Outcome::answered);
  return *result.solver;
}

TEST(LinkedSolverInItsOwnProcess, StaysLoadedAndKeepsItsNotesAndWarnings) {
  struct Warnings : Progress {
    void warn(std::string_view message) override { text += message; }
    std::string text;
  } warnings;
  const Plan plan = moody_plan("calm");
  const SolverRun first = run_moody(plan, false, warnings);
  const SolverRun second = run_moody(plan, false);

  EXPECT_NE(fact(first.notes, "process"), getpid());
  EXPECT_EQ(fact(first.notes, "process"), fact(second.notes, "process"));
  EXPECT_EQ(fact<double>(first.notes, "ratio"), 0.1);
  EXPECT_EQ(fact<std::vector<std::string>>(first.notes, "words"), (std::vector<std::string>{"a", ""}));
  EXPECT_TRUE(first.time_limited);
  EXPECT_EQ(warnings.text, "mind the gap");
}

TEST(LinkedSolverInItsOwnProcess, LosesOnlyTheInstanceOnWhichItFails) {
  for (const auto& [mood, outcome] : {std::pair{"crash", Outcome::crashed}, std::pair{"hang", Outcome::timed_out},
                                      std::pair{"give_up", Outcome::no_answer}}) {
    const Plan plan = moody_plan(mood, Seconds{0.01});
    EXPECT_EQ(run_moody(plan, true).outcome, outcome) << mood;
    EXPECT_EQ(run_moody(plan, false).outcome, Outcome::answered) << mood;
  }
}

TEST(LinkedSolverInItsOwnProcess, ThrowsItsErrorsInTheJudge) {
  try {
    run_moody(moody_plan("refuse"), true);
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(error.code, ErrorCode::unsupported);
    EXPECT_EQ(concat(error.file, ':', error.line, ':', error.what()), "a.mtx:3:not this one");
  }
}

}  // namespace
}  // namespace seedjudge::test

// The solvers' processes are this program again.
int main(int argc, char** argv) {
  seedjudge::resident::serve_if_asked(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
