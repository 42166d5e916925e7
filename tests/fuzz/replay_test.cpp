#include <gtest/gtest.h>

#include <fstream>

#include "challenges/registry.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

/// Expects the same of every input in FOLDER/TARGET/, and returns the targets that have one.
std::set<std::string> replay(const std::filesystem::path& folder, bool accepted) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    if (entry.is_directory()) continue;
    SCOPED_TRACE(entry.path());
    const std::string name = entry.path().parent_path().filename();
    std::ifstream file{entry.path(), std::ios::binary};
    EXPECT_EQ(accepts(targets().at(name), std::string{std::istreambuf_iterator<char>{file}, {}}), accepted);
    names.insert(name);
  }
  return names;
}

TEST(FuzzCorpus, GivesEveryTargetInputsThatPassToTheEnd) {
  EXPECT_EQ(replay("tests/fuzz/corpus", true).size(), targets().size());
}

TEST(FuzzFindings, AreRefused) { EXPECT_FALSE(replay("tests/fuzz/findings", false).empty()); }

TEST(FuzzTargets, IncludeEveryChallenge) {
  for (const AnyChallenge* challenge : all_challenges())
    EXPECT_TRUE(targets().contains(std::string{challenge->name()})) << challenge->name();
}

}  // namespace
}  // namespace seedjudge::fuzz
