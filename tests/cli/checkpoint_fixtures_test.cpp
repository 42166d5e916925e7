// Version 0.1.0 wrote tests/fixtures/checkpoints-1/. They hold each challenge to the way in which it cuts a long job.
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

nlohmann::json resumed_checkpoint(const std::string& challenge, std::string_view track) {
  const Shell shell;
  std::filesystem::copy("tests/fixtures/checkpoints-1/" + challenge, shell / "run",
                        std::filesystem::copy_options::recursive);
  const Outcome outcome =
      shell.run(concat("seedjudge solve ", challenge, " --track ", track, " --solver cpu --out run --json"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.json();
}

TEST(StoredCheckpoints, AKroneckerTableResumesToTheRootOfAnUnbrokenRun) {
  const nlohmann::json report = resumed_checkpoint("kronecker", "n=20");
  EXPECT_EQ(report.at("ran"), 2);
  EXPECT_EQ(report.at("root"), "22b519477edef70f95f0d1218e41e077f3a24848b7b9ba40facef0bc97f91057");
}

TEST(StoredCheckpoints, ACensusSweepResumesToTheRootOfAnUnbrokenRun) {
  const nlohmann::json report = resumed_checkpoint("census", "n=6,k=11,method=sweep");
  EXPECT_EQ(report.at("ran"), 3);
  EXPECT_EQ(report.at("root"), "1dc673b2e6bf92f6b89d4f97c841196e6f6ff97e1728e161e8c867945d753cf4");
}

TEST(StoredRuns, KeepTheReadingOfAFileThatFitsTwoFormats) {
  const Shell shell;
  std::filesystem::copy("tests/fixtures/checkpoints-1/ambiguous-input", shell / "run",
                        std::filesystem::copy_options::recursive);
  const Outcome outcome = shell.run("seedjudge audit run --json");
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(outcome.json().at("verified"), 2);
}

}  // namespace
}  // namespace seedjudge::test
