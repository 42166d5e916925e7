#include "tests/challenges/census/support.hpp"
#include "tests/support/sanitizers.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::census {
namespace {

using test::because;

/// The metrics of a valid solution.
Facts metrics_of(const Instance& instance, std::string_view solver = "cpu") {
  const Verdict verdict = judge(instance, solve(instance, solver), Recount::sample_of(8));
  EXPECT_EQ(code_of(verdict), "valid");
  return verdict.metrics;
}

std::string track_for(const nlohmann::json& row) { return concat("n=", row["n"].dump(), ",k=", row["k"].dump()); }

TEST(CensusKnown, EveryMaximum) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  for (const auto& [n, maximum] : known()["maximum"].items()) {
    const Facts metrics = metrics_of(make("n=" + n));
    for (const char* name : {"edges", "classes", "labelled"}) EXPECT_EQ(fact(metrics, name), maximum[name]) << n;
  }
}

TEST(CensusKnown, EveryCountByClasses) {
  for (const auto& row : known()["counts"])
    for (const char* solver : {"cpu", "reference"}) {
      if (row["n"] > 7 && solver == std::string_view{"reference"}) continue;
      const Facts metrics = metrics_of(make(track_for(row)), solver);
      EXPECT_EQ(fact(metrics, "classes"), row["classes"]) << row << solver;
      EXPECT_EQ(fact(metrics, "labelled"), row["labelled"]) << row << solver;
    }
}

TEST(CensusKnown, CountsBySweepUpToSevenVertices) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  for (const auto& row : known()["counts"])
    if (row["n"] <= 7) {
      EXPECT_EQ(fact(metrics_of(make(track_for(row) + ",method=sweep")), "labelled"), row["labelled"]) << row;
    }
}

void expect_known_instances(std::string_view solver) {
  for (const auto& row : known()["instances"]) {
    const std::string size = row["track"];
    const Instance instance = make("size=" + size, concat("census/", size, '/', row["index"].dump()));
    const auto& sweep = std::get<Sweep>(instance);
    EXPECT_EQ(row["forced"], sweep.family.forced);
    EXPECT_EQ(row["free"], sweep.family.free);
    EXPECT_EQ(row["completions"], sweep.ranks.count);
    const Facts metrics = metrics_of(instance, solver);
    EXPECT_EQ(fact(metrics, "colourable"), row["colourable"]);
    EXPECT_EQ(fact<std::string>(metrics, "digest"), row["digest"].get<std::string>());
  }
}

TEST(CensusKnown, EverySeededInstance) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  expect_known_instances("cpu");
}

TEST(CensusKnown, StandardSizesHaveTheirChunks) {
  for (const auto& [size, chunks] : {std::pair{"tiny", 722}, {"small", 10157}, {"medium", 36688}, {"large", 539326}})
    EXPECT_EQ(std::get<Sweep>(make(concat("size=", size))).chunk_count(), chunks);
}

TEST(CensusSolvers, ThePlainOnePassesAFullRecount) {
  for (const char* track :
       {"n=9,f=13,m=14,j=7", "n=12,k=24,start=123456789012345,count=700", "n=8", "n=1", "n=2,k=0"}) {
    const Instance instance = make(track);
    EXPECT_EQ(code_of(judge(instance, solve(instance, "reference"), Recount::all())), "valid") << track;
  }
}

TEST(CensusSolvers, ThreadsAndShardsLeaveNoTraceInTheSolution) {
  ThreadPool one{1};
  for (const Instance& whole :
       {make("n=9,f=13,m=14,j=7,witnesses=all"), make("n=9"), make("n=9,least=20"), make("n=8,k=16"),
        make("n=7,least=15"), Instance{GraphList{from_graph6("C~"), from_graph6("Cl")}}}) {
    const std::string expected = hash_of(test::run_solver<Census>(whole, "cpu", "", {one}).solution.as<Solution>());
    EXPECT_EQ(hash_of(solve(whole)), expected);
    for (const std::size_t count : {3, 17}) {
      std::vector<Solution> pieces(count);
      std::vector<const Solution*> pointers(count);
      for (std::size_t index = 0; index < count; ++index) {
        const Instance shard = Census::shard(whole, {index, count});
        pointers[index] = &(pieces[index] = solve(shard));
        EXPECT_EQ(code_of(judge(shard, pieces[index])), "valid") << track_of(whole);
      }
      EXPECT_EQ(hash_of(Census::merge(whole, pointers)), expected) << track_of(whole);
    }
  }
}

TEST(CensusTracks, BadOnesAreRefusedWithTheCause) {
  for (const auto& [track, cause] :
       {std::pair{"n=4,k=7", because(ErrorCode::out_of_range, "6", "7")},
        {"n=4,k=3,start=20", because(ErrorCode::out_of_range, "0", "19")},
        {"n=4,k=3,start=10,count=11", because(ErrorCode::out_of_range, "0", "19")},
        {"n=11,k=35,method=sweep", because(ErrorCode::limit_exceeded, "2^44")},
        {"n=16,k=60,method=sweep", because(ErrorCode::limit_exceeded, "2^44")},
        {"n=16,k=60,start=9223372036854775800,count=100", because(ErrorCode::limit_exceeded, "2^63")},
        {"n=17", because(ErrorCode::out_of_range, "16")},
        {"n=9,method=sweep", because(ErrorCode::missing_setting, "k=")},
        {"size=tiny,n=9", because(ErrorCode::conflicting_options, "'n'", "size")},
        {"n=9,k=20,method=classes,start=1", because(ErrorCode::conflicting_options, "'start'", "sweep")},
        {"n=5,f=6,m=5,j=1", because(ErrorCode::out_of_range, "4")}})
    EXPECT_TRUE(test::matches(test::error_of<InputError>([name = track] { make(name); }), cause));
  EXPECT_TRUE(test::matches(test::error_of<InputError>([] { solve(make("n=12,k=24")); }),
                            because(ErrorCode::limit_exceeded, "16777216")));
  EXPECT_THROW(Census::check_track(Settings::parse("size=tiny"), std::nullopt), InputError);
}

class CensusGpu : public testing::Test {
  void SetUp() override { SKIP_WITHOUT_GPU(); }
};

TEST_F(CensusGpu, EverySeededInstance) { expect_known_instances("gpu"); }

TEST_F(CensusGpu, EveryCountBySweep) {
  for (const auto& row : known()["counts"])
    EXPECT_EQ(fact(metrics_of(make(track_for(row) + ",method=sweep"), "gpu"), "labelled"), row["labelled"]) << row;
}

TEST_F(CensusGpu, GivesTheSameBytesAsTheCpu) {
  for (const char* track :
       {"n=1,k=0,method=sweep", "n=9,f=13,m=14,j=7,witnesses=all", "n=9,k=20,start=777777,count=9001",
        "size=large,start=9000000001,count=20001", "n=12,f=20,m=30,j=12,count=5000",
        "n=14,f=21,m=44,j=22,start=99999999999,count=3000", "n=16,k=64,count=300", "n=12,k=65,method=sweep", "n=7"})
    EXPECT_EQ(hash_of(solve(make(track), "gpu")), hash_of(solve(make(track)))) << track;
}

// Small enough for racecheck. The graphs fit a word of 32 bits, then of 64. In both sweeps, colourable ones outlast the
// second look, so the exact search gets them, or with no budget the host.
TEST_F(CensusGpu, EveryKernelGivesTheCpusBytesOnASmallCase) {
  for (const char* track : {"size=tiny,count=2000", "size=large,count=2000"}) {
    const Instance instance = make(track);
    for (const char* settings : {"budget=16", "budget=0"})
      EXPECT_EQ(hash_of(test::run_solver<Census>(instance, "gpu", settings).solution.as<Solution>()),
                hash_of(solve(instance)))
          << track << ' ' << settings;
  }
}

TEST_F(CensusGpu, AFullQueueOrASpentBudgetLosesNoGraph) {
  const Instance instance = make("size=tiny,count=30000");
  const std::string expected = hash_of(solve(instance));
  for (const auto& [settings, note] : {std::pair{"queue=20", "reruns"}, {"budget=0", "finished_on_host"}}) {
    const auto solved = test::run_solver<Census>(instance, "gpu", settings);
    EXPECT_GT(fact(solved.notes, note), 0);
    EXPECT_EQ(hash_of(solved.solution.as<Solution>()), expected);
  }
}

}  // namespace
}  // namespace seedjudge::census
