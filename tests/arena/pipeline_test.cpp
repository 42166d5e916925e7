#include "arena/pipeline.hpp"

#include <algorithm>

#include "arena/runner.hpp"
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

Result run(const Request& request, std::optional<Device> device = Device::cpu) {
  ThreadPool threads{1};
  return solve(request, {threads, device});
}

Result verify_file(const InstanceRequest& instance, const std::filesystem::path& file) {
  ThreadPool threads{1};
  return verify(instance, file, {threads, Device::cpu});
}

TEST(Pipeline, AGpuSolverThatHandsOverToTheCpuIsReportedThere) {
  ThreadPool threads{1};
  const AnyChallenge& challenge = find_challenge("squares");
  const AnyInstance instance = challenge.generate(Settings::parse("n=2"), std::nullopt, {threads});
  const Description description = challenge.describe(instance, {threads});
  const auto device_of = [&](const char* solver) {
    return make_runner(challenge, {.name = solver}, Device::gpu)
        ->run({challenge, instance, description}, Seed{}, {threads, Device::gpu}, {})
        .device;
  };

  EXPECT_EQ(device_of("hand-over"), Device::cpu);
  EXPECT_EQ(device_of("multiply-gpu"), Device::gpu);
}

TEST(Pipeline, SolvesAndVerifiesASeedlessChallengeThatIsRankedByTime) {
  const test::Scratch scratch;
  const Result solved = run(Request{.instance = squares_up_to(4), .output = scratch / "out"});
  const Result verified = verify_file(squares_up_to(4), scratch / "out");

  EXPECT_EQ(scratch.read("out"), "0\n1\n4\n9\n");
  EXPECT_EQ(solved.solver->name, "multiply");
  EXPECT_TRUE(verified.judgement->verdict.valid());
  EXPECT_EQ(verified.judgement->verdict.quality, std::nullopt);
  EXPECT_EQ(verified.judgement->solution_hash, solved.judgement->solution_hash);
}

TEST(Pipeline, DrawsFreshEntropyForEachVerdictUnlessOneIsReplayed) {
  Request request{.instance = squares_up_to(1000)};
  const Facts first = run(request).judgement->verdict.evidence;
  const Facts second = run(request).judgement->verdict.evidence;
  request.verifier_seed = Seed::from_text(fact<std::string>(first, "verifier_seed"));
  const Facts replay = run(request).judgement->verdict.evidence;

  EXPECT_NE(fact<std::string>(first, "verifier_seed"), fact<std::string>(second, "verifier_seed"));
  EXPECT_EQ(fact<std::string>(replay, "verifier_seed"), fact<std::string>(first, "verifier_seed"));
  EXPECT_EQ(fact<std::int64_t>(replay, "checked"), fact<std::int64_t>(first, "checked"));
  EXPECT_FALSE(fact<bool>(first, "replayed"));
  EXPECT_TRUE(fact<bool>(replay, "replayed"));
}

TEST(Pipeline, NeitherTrustsNorSavesAWrongAnswer) {
  const test::Scratch scratch;
  const Result result = run(Request{
      .instance = squares_up_to(4), .solver = {.settings = Settings::parse("error=1")}, .output = scratch / "out"});
  EXPECT_TRUE(result.rejected());
  EXPECT_TRUE(scratch.names().empty());
}

TEST(Pipeline, RejectsAMalformedSolutionButRefusesAMissingOne) {
  const test::Scratch scratch;
  const Result result = verify_file(squares_up_to(2), scratch.write("s", "0\none\n"));
  EXPECT_EQ(result.judgement->verdict.rejection.value().code, "malformed_solution");
  EXPECT_EQ(fact<std::int64_t>(result.judgement->verdict.rejection.value().where, "line"), 2);
  EXPECT_THROW(verify_file(squares_up_to(2), scratch / "absent"), InputError);
}

TEST(Pipeline, RefusesABadOutputBeforeTheSolverRuns) {
  const test::Scratch scratch;
  Request request{.instance = squares_up_to(4), .solver = {"give-up"}};
  request.solver.settings.add("hint=" + scratch.write("hint", "").string());
  EXPECT_THROW(run(request), SolverError);
  request.output = scratch / "no/folder";
  EXPECT_THROW(run(request), InputError);
  request.output = scratch / "./hint";
  EXPECT_THROW(run(request), InputError);
}

// The hashes come from Python's hashlib, following docs/cli.md.
TEST(Pipeline, GivesTheSolverASeedOfItsOwn) {
  const auto seed_given = [](const Request& request) { return fact<std::string>(run(request).solver->notes, "seed"); };
  Request request{.instance = squares_up_to(4)};
  EXPECT_EQ(seed_given(request), "f3e65ce250ac3481bb5d425c702469c0f5b8cc4b5e3bc0794fb90d973b31073b");
  request.instance.nonce = 7;
  EXPECT_EQ(seed_given(request),
            Seed::from_text("4330b99b51a7daa55ead66e1ab42943117c28513a80d2fc945b6a57d2ff4eb3f").for_solver().hex());
  request.solver_seed = Seed::from_text(std::string(64, 'a'));
  EXPECT_EQ(seed_given(request), std::string(64, 'a'));
}

TEST(Pipeline, SaysWhenTheTimeLimitShapedTheResult) {
  EXPECT_FALSE(run(Request{.instance = squares_up_to(4)}).solver->time_limited);
  EXPECT_TRUE(run(Request{.instance = squares_up_to(4), .solver = {.limits = {Seconds{1}}}}).solver->time_limited);
}

TEST(Pipeline, RunsAGpuSolverOnlyWhereThereIsAGpu) {
  const Request named{.instance = squares_up_to(4), .solver = {"multiply-gpu"}};
  EXPECT_THROW(run(named, Device::cpu), InputError);
  EXPECT_EQ(run(Request{.instance = squares_up_to(4)}, std::nullopt).solver->name,
            why_no_gpu() ? "multiply" : "multiply-gpu");
  if (why_no_gpu())
    EXPECT_THROW(run(named, std::nullopt), MachineError);
  else
    EXPECT_EQ(run(named, std::nullopt).device, Device::gpu);
}

TEST(Pipeline, TakesAnInstanceInMemoryAndReturnsTheSolution) {
  ThreadPool threads{1};
  const InstanceRequest instance{.challenge = find_challenge("squares"),
                                 .in_memory = AnyInstance::holding(Squares::Instance{2, 5})};

  const Result solved = run({instance});
  const Result verified = verify(instance, *solved.solver->solution, {threads});

  EXPECT_EQ(*solved.solution<Squares>().squares, (std::vector<std::int64_t>{4, 9, 16}));
  EXPECT_FALSE(verified.rejected());
  EXPECT_EQ(verified.judgement->solution_hash, solved.judgement->solution_hash);
}

TEST(Pipeline, GivesAWorkItemTheResultOfTheSameRequest) {
  ThreadPool threads{1};
  const InstanceRequest seeded{find_challenge("hypergraph"), Settings::parse("n_h_edges=1000"), Seed::from_text("a")};
  Request request{seeded, {"greedy"}};
  const Result item = execute(Plan{request, Device::cpu}, {.nonce = 3}, {threads, Device::cpu});
  request.instance.nonce = 3;
  const Result whole = run(request);

  EXPECT_EQ(item.instance.hash, whole.instance.hash);
  EXPECT_EQ(item.solver->seed, whole.solver->seed);
  EXPECT_EQ(item.judgement->solution_hash, whole.judgement->solution_hash);
  EXPECT_NE(item.instance.hash, run({seeded, {"greedy"}}).instance.hash);
}

TEST(Pipeline, HidesTheOutputAndThePrivatePathsFromTheSolver) {
  const test::Scratch scratch;
  const Plan plan{{.instance = squares_up_to(2), .output = scratch / "out", .private_paths = {"key"}}, Device::cpu};

  EXPECT_EQ(plan.request().solver.isolation.hidden, (std::vector<std::filesystem::path>{"key", scratch / "out"}));
}

/// Asks for a stop as soon as the solver has begun.
class StopWhileSolving : public Progress {
 public:
  void update(std::string_view activity, double /*fraction*/) override {
    if (activity == "solving") source.request_stop();
  }

  std::stop_source source;
};

TEST(Pipeline, CancelsASolverThatWouldRunForDays) {
  ThreadPool threads{2};
  const auto cancelled = [&](const char* challenge, const char* track, SolverRequest solver) {
    StopWhileSolving stop;
    solve({{find_challenge(challenge), Settings::parse(track), Seed{}}, std::move(solver)},
          {.threads = threads, .device = Device::cpu, .progress = stop, .stop = stop.source.get_token()});
  };

  EXPECT_THROW(
      cancelled("hypergraph", "n_h_edges=1000", {.command = "sleep 1000000", .isolation = {.sandboxed = false}}),
      Cancelled);
  EXPECT_THROW(cancelled("census", "size=large", {}), Cancelled);
  EXPECT_THROW(
      cancelled("hypergraph", "n_h_edges=1000", {.settings = Settings::parse("effort=best"), .limits = {Seconds{1e6}}}),
      Cancelled);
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
