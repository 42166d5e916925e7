#include "challenges/hypergraph/load.hpp"
#include "tests/support/shell.hpp"
#include "verifier/hypergraph/verify.hpp"

namespace seedjudge::test {
namespace {

/// The least km1 of all the partitions that the verifier accepts.
std::int64_t optimum_of(const hypergraph::Instance& instance) {
  std::int64_t least = INT64_MAX;
  hypergraph::Partition partition(instance.graph.node_count());
  for (std::size_t carried = 0; carried < partition.size();) {
    if (const auto quality = verify_partition(instance, partition).quality) least = std::min(least, -*quality);
    for (carried = 0; carried < partition.size() && ++partition[carried] == instance.rules.parts; ++carried)
      partition[carried] = 0;
  }
  return least;
}

TEST(HmetisCases, EachEndsAsListed) {
  const auto folder = std::filesystem::absolute("tests/challenges/hypergraph/cases");
  const auto cases = nlohmann::json::parse(std::ifstream{folder / "cases.json"});
  ASSERT_EQ(cases.size(), 20U);
  for (const auto& one : cases) {
    const std::string file = one.at("file");
    const std::string track = concat("parts=", one.at("parts").dump(), ",epsilon=", one.at("epsilon").dump());
    const std::string command = one.contains("partition") ? "verify --solution " + one.at("partition").dump() : "solve";
    const auto& expected = one.at("expect");
    SCOPED_TRACE(file);

    const Outcome outcome = Shell{}.run(concat("cd \"", folder.native(), "\"; seedjudge ", command,
                                               " hypergraph --json --input ", file, " --track ", track));

    EXPECT_EQ(outcome.status, expected.at("exit")) << outcome.err;
    if (expected.contains("names")) {
      EXPECT_TRUE(fails(outcome, 2, cause_in(expected)));
    } else if (expected.contains("cut")) {
      for (const char* metric : {"km1", "cut"}) EXPECT_EQ(outcome.json().at("metrics").at(metric), expected.at(metric));
    } else if (expected.contains("km1")) {
      ThreadPool threads{1};
      EXPECT_EQ(optimum_of(hypergraph::load_instance(Settings::parse(track), std::vector{folder / file}, threads)),
                expected.at("km1"));
      EXPECT_EQ(outcome.json().at("metrics").at("km1"), expected.at("km1"));
    }
  }
}

}  // namespace
}  // namespace seedjudge::test
