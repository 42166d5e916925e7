#include "arena/bench/bench.hpp"

#include "challenges/registry.hpp"
#include "tests/arena/squares.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge {
namespace {

struct Scripted : test::Squares {
  static constexpr std::string_view name = "scripted";
};

std::string turns;
std::set<std::string> seeds_seen;

/// Claims `ms` of resident time, times the number of its turn. It errs or gives up in the turn that it is told to.
Solved<Scripted::Solution> act(const Scripted::Instance& instance, const SolveRequest& request) {
  const char letter = request.settings.text("is").front();
  turns += letter;
  seeds_seen.insert(request.seed.hex());
  const std::int64_t turn = std::ranges::count(turns, letter);
  const auto setting = [&](const char* key) { return request.settings.integer(key, 0, 99); };
  if (turn == setting("quits")) throw SolverError{"gave up"};
  if (turn == setting("starves")) throw MachineError{"no room"};
  Solved<Scripted::Solution> solved{.resident = DeviceCost{std::chrono::milliseconds{turn * setting("ms")}}};
  for (std::int64_t root = 0; root < instance.end; ++root)
    solved.solution.squares->push_back(turn == setting("errs") ? -1 : root * root);
  return solved;
}

const ChallengeRegistration<Scripted> scripted;
const SolverRegistration<Scripted> actor{
    {.name = "actor", .settings = {{"is"}, {"ms", "1"}, {"errs", "0"}, {"quits", "0"}, {"starves", "0"}}}, act};

BenchReport bench(std::vector<std::string> solvers, std::vector<std::string> baselines = {}, bool fresh = false) {
  turns.clear();
  seeds_seen.clear();
  ThreadPool threads{1};
  return seedjudge::bench(BenchRequest{.instance = {find_challenge("scripted")},
                                       .solvers = std::move(solvers),
                                       .baselines = std::move(baselines),
                                       .repeats = 3,
                                       .fresh = fresh},
                          {threads, Device::cpu});
}

TEST(Bench, InterleavesTheSolversAndLeavesTheWarmUpOut) {
  const BenchReport report = bench({"actor:is=a", "actor:is=b,ms=4"});

  EXPECT_EQ(turns, "abbaabba");
  const statistics::Spread spread = report.rows.at(0).measured.value().resident.value();
  EXPECT_DOUBLE_EQ(spread.least, 0.002);
  EXPECT_DOUBLE_EQ(spread.median, 0.003);
  EXPECT_DOUBLE_EQ(spread.most, 0.004);
  EXPECT_DOUBLE_EQ(report.rows.at(1).speedup.value(), 0.25);
}

TEST(Bench, GivesNoTimeToASolverThatErrsInAnyRound) {
  for (const char* solver : {"actor:is=b,errs=1", "actor:is=b,errs=3", "actor:is=b,errs=4"}) {
    const BenchReport report = bench({"actor:is=a", solver});
    EXPECT_FALSE(report.rows.at(1).measured || report.rows.at(1).speedup || report.succeeded()) << solver;
  }
}

TEST(Bench, ComparesWithTheFastestBaselineThatSucceeds) {
  const BenchReport report = bench({"actor:is=a"}, {"actor:is=b,quits=2", "actor:is=c,ms=9", "actor:is=d,ms=5"});
  EXPECT_TRUE(report.succeeded());
  EXPECT_EQ(report.rows.at(0).baseline, "actor:is=d,ms=5");
  EXPECT_DOUBLE_EQ(report.rows.at(0).speedup.value(), 5);
}

TEST(Bench, GivesNoRatioIfEveryBaselineFails) {
  const BenchReport report = bench({"actor:is=a"}, {"actor:is=b,quits=1"});
  EXPECT_TRUE(report.rows.at(0).measured);
  EXPECT_FALSE(report.rows.at(0).speedup || report.succeeded());
}

TEST(Bench, KeepsTheOtherTimesIfALoneBaselineRunsOutOfMemory) {
  const BenchReport report = bench({"actor:is=a"}, {"actor:is=b,starves=2"});
  EXPECT_DOUBLE_EQ(report.rows.at(0).measured.value().working_time().count(), 0.003);
  EXPECT_EQ(report.rows.at(1).failure, "no room");
  EXPECT_FALSE(report.rows.at(0).speedup || report.succeeded());
  EXPECT_THROW(bench({"actor:is=b,starves=2"}), MachineError);
}

TEST(Bench, FloorsAndFlagsAClaimOfNoTimeAtAll) {
  const BenchReport report = bench({"actor:is=a", "actor:is=b,ms=0"});
  EXPECT_DOUBLE_EQ(report.rows.at(1).speedup.value(), 3000);
  EXPECT_TRUE(test::contains(report.rows.at(1).doubt, "too quick"));
  EXPECT_EQ(report.rows.at(0).doubt, "");
}

/// One square, which the seed picks, so that an external solver cannot have stored it.
struct Drawn : test::Squares {
  static constexpr std::string_view name = "drawn";
  static Instance generate(const Settings& /*track*/, const std::optional<Seed>& seed, const Context& /*context*/) {
    const auto root = static_cast<std::int64_t>(seed.value().word(0) % 1'000'000);
    return {root, root + 1};
  }
};
const ChallengeRegistration<Drawn> drawn;
const SolverRegistration<Drawn> dawdler{
    {.name = "dawdler"}, [](const Drawn::Instance& instance, const SolveRequest& /*request*/) {
      Solved<Drawn::Solution> solved{.resident = DeviceCost{std::chrono::milliseconds{99}}};
      solved.solution.squares->push_back(instance.begin * instance.begin);
      return solved;
    }};

TEST(Bench, RanksByTheJudgesClockBesideAnExternalSolver) {
  ThreadPool threads{1};
  const BenchReport report =
      seedjudge::bench(BenchRequest{.instance = {find_challenge("drawn"), {}, Seed::from_text("s")},
                                    .solvers = {"dawdler"},
                                    .commands = {"read r < {instance}; echo $((r * r)) > {solution}"},
                                    .conditions = {.isolation = {.sandboxed = false}}},
                       {threads, Device::cpu});
  const auto total = [&](std::size_t row) {
    return std::max(Seconds{report.rows.at(row).measured.value().total.median}, time_floor);
  };
  EXPECT_DOUBLE_EQ(report.rows.at(1).speedup.value(), total(0) / total(1));
}

/// Says that its instances are 10 GiB, so that a solver's claim of a millisecond outruns any processor's memory.
struct Heavy : Scripted {
  static constexpr std::string_view name = "heavy";
  static Verdict verify(const Instance& /*instance*/, const Solution& /*solution*/, const Seed& /*entropy*/,
                        const Context& /*context*/) {
    return {.workload = {.bytes = std::uint64_t{10} << 30}};
  }
};
const ChallengeRegistration<Heavy> heavy;
const SolverRegistration<Heavy> boaster{
    {.name = "boaster", .settings = {{"ms"}}}, [](const Heavy::Instance& /*instance*/, const SolveRequest& request) {
      const std::chrono::milliseconds claim{request.settings.integer("ms", 1, 1'000'000)};
      return Solved<Heavy::Solution>{.resident = DeviceCost{claim}};
    }};

TEST(Bench, FlagsARateAboveTheHardwares) {
  ThreadPool threads{1};
  const BenchReport report = seedjudge::bench(
      BenchRequest{.instance = {find_challenge("heavy")}, .solvers = {"boaster:ms=1", "boaster:ms=1000000"}},
      {threads, Device::cpu});
  EXPECT_TRUE(test::contains(report.rows.at(0).doubt, "faster than a copy"));
  EXPECT_EQ(report.rows.at(1).doubt, "");
}

TEST(Bench, MovesToTheNextNonceEachRoundOnlyIfAsked) {
  bench({"actor:is=a", "actor:is=b"});
  EXPECT_EQ(seeds_seen.size(), 1U);
  bench({"actor:is=a", "actor:is=b"}, {}, /*fresh=*/true);
  EXPECT_EQ(seeds_seen.size(), 4U);
}

}  // namespace
}  // namespace seedjudge
