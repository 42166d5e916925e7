// Version 0.1.0 wrote tests/fixtures/matrix/. Every later version must read those files, so never write them again.
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

std::string matrix_fixture(const std::string& name) {
  return concat('\'', std::filesystem::absolute("tests/fixtures/matrix/" + name).native(), '\'');
}

TEST(StoredMatrices, KeepTheirValuesAndHashes) {
  const std::string coordinate = "coordinate real general\n2 3 3\n1 1 1.5\n1 3 -2\n2 2 0.1\n";
  const std::vector<std::array<std::string, 3>> stored{
      {"csr-f64.sjm", coordinate, "37427db24c9529e784c5c647a4aaf8162bcfe8b78c868842ef005ab28f796d7e"},
      {"csr-f32.sjm.gz", coordinate, "6e5b90eb738f88062922c0b7ce6915c118d79a6209b0a411315dfe41b51e1816"},
      {"dense-f32.sjm", "array real general\n2 2\n1\n3\n2\n4\n",
       "0e8472500f938af9fd9cf44fac21182f42625c08d10fad28e4d8c32c49388eaf"}};
  for (const auto& [name, text, hash] : stored) {
    const Shell shell;
    const Outcome outcome = shell.run("seedjudge generate transpose --json -o a.mtx --input " + matrix_fixture(name));
    EXPECT_EQ(outcome.json().at("instance").at("matrix_hash"), hash) << name;
    EXPECT_EQ(shell.read("a.mtx"), "%%MatrixMarket matrix " + text) << name;
  }
}

TEST(StoredMatrices, StillVerifyAsTwoFactorsAndTheirProduct) {
  const Outcome outcome =
      Shell{}.run(concat("seedjudge verify spgemm --json --input ", matrix_fixture("factors-f64.sjm"), " --solution ",
                         matrix_fixture("product-coo-f64.sjm")));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.json().at("instance_hash"), "e1c58f68ee4bfd0ca8185aa08f5f99c329be5de7b11eb8c1b1d2786b46ecd655");
  EXPECT_EQ(outcome.json().at("solution_hash"), "89084e9411c50ebb8888128b260a747e802d1dfc722037a4c38dd17f8c65a236");
}

}  // namespace
}  // namespace seedjudge::test
