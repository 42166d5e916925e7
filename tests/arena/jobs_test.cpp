#include "arena/jobs.hpp"

#include <algorithm>

#include "arena/attempt.hpp"
#include "challenges/registry.hpp"
#include "solvers/solver.hpp"
#include "tests/arena/squares.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"

namespace seedjudge {
namespace {

using test::fact;
using test::Squares;

Solved<Squares::Solution> multiply(const Squares::Instance& instance, const SolveRequest& request) {
  Solved<Squares::Solution> solved{.time_limited = request.time_limit.has_value(),
                                   .notes = {{"seed", request.seed.hex()}}};
  const std::int64_t error = request.settings.has("error") ? request.settings.integer("error", 0, 9) : 0;
  for (std::int64_t root = instance.begin; root < instance.end; ++root)
    solved.solution.squares->push_back(root * root + error);
  return solved;
}

Solved<Squares::Solution> give_up(const Squares::Instance& /*instance*/, const SolveRequest& /*request*/) {
  throw SolverError{"gave up"};
}

const ChallengeRegistration<Squares> squares;
const SolverRegistration<Squares> usual{{.name = "multiply", .preference = 1, .settings = {{"error"}}}, multiply};
const SolverRegistration<Squares> failing{{.name = "give-up", .settings = {{.key = "hint", .names_file = true}}},
                                          give_up};
const SolverRegistration<Squares> on_gpu{{.name = "multiply-gpu", .device = Device::gpu}, multiply};

const SolverRegistration<Squares> handing_over{
    {.name = "hand-over", .device = Device::gpu, .preference = -1},
    [](const Squares::Instance& /*instance*/, const SolveRequest& /*request*/) {
      return Solved<Squares::Solution>{.notes = {{"ran_on", "cpu"}}};
    }};

InstanceRequest squares_up_to(int count) { return {find_challenge("squares"), Settings::parse(concat("n=", count))}; }

template <class Job>
Report run(const Job& job, std::optional<Device> device = Device::cpu) {
  ThreadPool threads{1};
  return run_job(job, {threads, device});
}

TEST(Jobs, AGpuSolverThatHandsOverToTheCpuIsReportedThere) {
  ThreadPool threads{1};
  const AnyChallenge& challenge = find_challenge("squares");
  const AnyInstance instance = challenge.generate(Settings::parse("n=2"), std::nullopt, {threads});
  const Description description = challenge.describe(instance, {threads});
  const auto device_of = [&](const char* solver) {
    return attempt({.name = solver}, {challenge, instance, description}, Seed::from_text("0"), {threads, Device::gpu})
        .device;
  };

  EXPECT_EQ(device_of("hand-over"), Device::cpu);
  EXPECT_EQ(device_of("multiply-gpu"), Device::gpu);
}

TEST(Jobs, SolveAndVerifyASeedlessChallengeThatIsRankedByTime) {
  const test::Scratch scratch;
  const Report solved = run(SolveJob{.instance = squares_up_to(4), .output = scratch / "out"});
  const Report verified = run(VerifyJob{squares_up_to(4), scratch / "out"});

  EXPECT_EQ(scratch.read("out"), "0\n1\n4\n9\n");
  EXPECT_EQ(solved.solver->name, "multiply");
  EXPECT_TRUE(verified.judgement->verdict.valid());
  EXPECT_EQ(verified.judgement->verdict.quality, std::nullopt);
  EXPECT_EQ(verified.judgement->solution_hash, solved.judgement->solution_hash);
}

TEST(Jobs, DrawFreshEntropyForEachVerdictUnlessOneIsReplayed) {
  SolveJob job{.instance = squares_up_to(1000)};
  const Facts first = run(job).judgement->verdict.evidence;
  const Facts second = run(job).judgement->verdict.evidence;
  job.verifier_seed = Seed::from_text(fact<std::string>(first, "verifier_seed"));
  const Facts replay = run(job).judgement->verdict.evidence;

  EXPECT_NE(fact<std::string>(first, "verifier_seed"), fact<std::string>(second, "verifier_seed"));
  EXPECT_EQ(fact<std::string>(replay, "verifier_seed"), fact<std::string>(first, "verifier_seed"));
  EXPECT_EQ(fact<std::int64_t>(replay, "checked"), fact<std::int64_t>(first, "checked"));
  EXPECT_FALSE(fact<bool>(first, "replayed"));
  EXPECT_TRUE(fact<bool>(replay, "replayed"));
}

TEST(Jobs, NeitherTrustNorSaveAWrongAnswer) {
  const test::Scratch scratch;
  const Report report = run(SolveJob{
      .instance = squares_up_to(4), .solver = {.settings = Settings::parse("error=1")}, .output = scratch / "out"});
  EXPECT_TRUE(report.rejected());
  EXPECT_TRUE(scratch.names().empty());
}

TEST(Jobs, RejectAMalformedSolutionButRefuseAMissingOne) {
  const test::Scratch scratch;
  const Report report = run(VerifyJob{squares_up_to(2), scratch.write("s", "0\none\n")});
  EXPECT_EQ(report.judgement->verdict.rejection.value().code, "malformed_solution");
  EXPECT_EQ(fact<std::int64_t>(report.judgement->verdict.rejection.value().where, "line"), 2);
  EXPECT_THROW(run(VerifyJob{squares_up_to(2), scratch / "absent"}), InputError);
}

TEST(Jobs, RefuseABadOutputBeforeTheSolverRuns) {
  const test::Scratch scratch;
  SolveJob job{.instance = squares_up_to(4), .solver = {"give-up"}};
  job.solver.settings.add("hint=" + scratch.write("hint", "").string());
  EXPECT_THROW(run(job), SolverError);
  job.output = scratch / "no/folder";
  EXPECT_THROW(run(job), InputError);
  job.output = scratch / "./hint";
  EXPECT_THROW(run(job), InputError);
}

// The hashes come from Python's hashlib, following docs/cli.md.
TEST(Jobs, GiveTheSolverASeedOfItsOwn) {
  const auto seed_given = [](const SolveJob& job) { return fact<std::string>(run(job).solver->notes, "seed"); };
  SolveJob job{.instance = squares_up_to(4)};
  EXPECT_EQ(seed_given(job), "f3e65ce250ac3481bb5d425c702469c0f5b8cc4b5e3bc0794fb90d973b31073b");
  job.instance.nonce = 7;
  EXPECT_EQ(seed_given(job),
            Seed::from_text("4330b99b51a7daa55ead66e1ab42943117c28513a80d2fc945b6a57d2ff4eb3f").for_solver().hex());
  job.solver_seed = Seed::from_text(std::string(64, 'a'));
  EXPECT_EQ(seed_given(job), std::string(64, 'a'));
}

TEST(Jobs, SayWhenTheTimeLimitShapedTheResult) {
  EXPECT_FALSE(run(SolveJob{.instance = squares_up_to(4)}).solver->time_limited);
  EXPECT_TRUE(run(SolveJob{.instance = squares_up_to(4), .time_limit = Seconds{1}}).solver->time_limited);
}

TEST(Jobs, RunAGpuSolverOnlyWhereThereIsAGpu) {
  const SolveJob named{.instance = squares_up_to(4), .solver = {"multiply-gpu"}};
  EXPECT_THROW(run(named, Device::cpu), InputError);
  EXPECT_EQ(run(SolveJob{.instance = squares_up_to(4)}, std::nullopt).solver->name,
            why_no_gpu() ? "multiply" : "multiply-gpu");
  if (why_no_gpu())
    EXPECT_THROW(run(named, std::nullopt), MachineError);
  else
    EXPECT_EQ(run(named, std::nullopt).device, Device::gpu);
}

TEST(Shards, MergeIntoTheWholeSolution) {
  ThreadPool threads{1};
  const AnyChallenge& challenge = find_challenge("squares");
  const AnyInstance whole = InstanceSource{squares_up_to(5)}.make({threads});
  std::vector<AnySolution> pieces;
  for (const std::size_t index : {0, 1, 2})
    pieces.push_back(
        find_solver("squares", "multiply").solve(challenge.shard(whole, {index, 3}), {{threads}}).solution);

  EXPECT_EQ(*pieces[1].as<Squares::Solution>().squares, (std::vector<std::int64_t>{1, 4}));
  EXPECT_EQ(*challenge.merge(whole, pieces).as<Squares::Solution>().squares,
            (std::vector<std::int64_t>{0, 1, 4, 9, 16}));
  EXPECT_THROW(std::ignore = challenge.shard(whole, {3, 3}), InputError);
  EXPECT_TRUE(challenge.is_sharded());
  EXPECT_FALSE(find_challenge("hypergraph").is_sharded());
}

}  // namespace
}  // namespace seedjudge
