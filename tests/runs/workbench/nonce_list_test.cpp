#include "runs/store/nonce_list.hpp"

#include <set>

#include "common/error.hpp"
#include "common/random.hpp"
#include "tests/runs/run_shell.hpp"

namespace seedjudge::test {
namespace {

using runs::NonceList;

TEST(NonceList, HasOneSpelling) {
  EXPECT_EQ(NonceList::parse("10..19, 5,1").text(), "1,5,10..19");
  EXPECT_EQ(NonceList::parse("3,0..2,4..9").text(), "0..9");
  EXPECT_EQ(NonceList::parse("18446744073709551615,0").text(), "0,18446744073709551615");
}

TEST(NonceList, AgreesWithAPlainSet) {
  Random random{1};
  for (int trial = 0; trial < 200; ++trial) {
    std::set<std::uint64_t> set;
    std::string text;
    for (int draws = 0; draws < 20; ++draws)
      if (const std::uint64_t nonce = random.below(40); set.insert(nonce).second)
        text += concat(text.empty() ? "" : ",", nonce);
    const NonceList list = NonceList::parse(NonceList::parse(text).text());
    ASSERT_EQ(list.size(), set.size());
    std::uint64_t index = 0;
    for (std::uint64_t nonce = 0; nonce < 42; ++nonce) {
      ASSERT_EQ(list.index_of(nonce), set.contains(nonce) ? std::optional{index} : std::nullopt);
      if (set.contains(nonce)) {
        ASSERT_EQ(list.at(index++), nonce);
      }
    }
  }
}

TEST(NonceList, RefusesWhatIsAmbiguousOrTooLong) {
  for (const char* text : {"", ",", "1,", "1,,2", "a", "5", "5..1", "-1", "1,1", "0..5,5..9", "1..1,000", "0..10000000",
                           "0..9999999,20000000", "0..18446744073709551615"})
    EXPECT_THROW(NonceList::parse(text), InputError) << text;
}

const std::string greedy_run = "seedjudge run hypergraph --track n_h_edges=128 --seed s --solver greedy ";

TEST(ListedNonces, AreSolvedSlicedMergedAuditedAndReused) {
  const RunShell shell;
  const std::string root = shell.root_of(greedy_run + "--nonces 1,5,10..12 --out listed");
  EXPECT_EQ(shell.json_of(greedy_run + "--nonces 1,5,10..12 --shard 0/2 --out a")["missing"], "nonces 5, 11");
  shell.run(greedy_run + "--nonces 12,11,10,5,1 --shard 1/2 --out b");
  EXPECT_EQ(shell.root_of("seedjudge merge a b --out merged.tar"), root);
  EXPECT_EQ(shell.json_of("seedjudge audit merged.tar --replay")["replayed"], 5);
  EXPECT_NE(shell.root_of(greedy_run + "--nonces 1,6,10..12 --out other"), root);

  EXPECT_EQ(shell.json_of(greedy_run + "--nonces 0..12 --reuse listed --out all")["ran"], 8);
  const auto listed = shell.json_of("seedjudge show listed")["results"];
  EXPECT_EQ(listed[1]["nonce"], "5");
  EXPECT_EQ(listed[1]["solution_hash"], shell.json_of("seedjudge show all")["results"][5]["solution_hash"]);
}

TEST(ListedNonces, WithoutGapsAreAPlainRange) {
  const RunShell shell;
  EXPECT_EQ(shell.root_of(greedy_run + "--nonces 2,0..1 --out a"), shell.root_of(greedy_run + "--nonces 0..2 --out b"));
  EXPECT_EQ(nlohmann::json::parse(shell.read("a/job.json"))["format"], 1);
}

}  // namespace
}  // namespace seedjudge::test
