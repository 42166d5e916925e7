#include <iostream>

#include "common/random.hpp"
#include "tests/challenges/kronecker/examples.hpp"

namespace seedjudge::kronecker {
namespace {

/// A small step, a multiple of what the solvers reduce by, or a single bit anywhere.
Wide some_error(Random& random) {
  const std::array<Wide, 6> errors{0, 1, 251, 251 * 241 * 239, (Wide{1} << 61) - 1, Wide{1} << random.below(126)};
  return errors[random.below(errors.size())] * (random.below(2) == 0 ? 1 : -1);
}

Coefficients damaged(const Coefficients& right, Random& random) {
  const Array<Wide> values(right.values.size());
  std::ranges::copy(right.values, values.begin());
  Wide& one = values[random.below(values.size())];
  Wide& other = values[random.below(values.size())];
  const Wide error = some_error(random);
  switch (random.below(6)) {
    case 0:
      one += error;
      break;
    case 1:  // It keeps the plain sum.
      one += error;
      other -= error;
      break;
    case 2:
      std::swap(one, other);
      break;
    case 3:
      one = -one;
      break;
    case 4:
      std::fill(&one, values.data() + values.size(), 0);
      break;
    default:
      return {right.job, values.prefix(values.size() - random.below(2))};
  }
  return {right.job, values};
}

TableAnswer damaged(TableAnswer answer, Random& random) {
  UnitRecord& one = answer.units[random.below(answer.units.size())];
  UnitRecord& other = answer.units[random.below(answer.units.size())];
  const Wide error = some_error(random);
  const Partitions& all = Partitions::of(answer.job.layout->n() + (random.below(8) == 0 ? 1 : 0));
  switch (random.below(9)) {
    case 0:
      one.nonzero += error;
      break;
    case 1:  // It keeps the total.
      one.nonzero += error;
      other.nonzero -= error;
      break;
    case 2:
      one.checksum += error;
      break;
    case 3:
      answer.squares += error;
      break;
    case 4:
      answer.by_degree += error;
      break;
    case 5:
      answer.max += error;
      break;
    case 6:
      answer.units.resize(answer.units.size() - 1 + random.below(3));
      break;
    case 7:
      answer.witness[random.below(3)] = all[random.below(all.size())];
      break;
    default:  // A true coefficient, but seldom the largest.
      for (Partition& partition : answer.witness) partition = all[random.below(all.size())];
      answer.max = std::get<Coefficients>(solved(ListJob{{answer.witness}})).values[0];
  }
  return answer;
}

bool is_right(const Coefficients& answer, const Coefficients& right) {
  return std::ranges::equal(answer.values, right.values);
}

bool is_right(const TableAnswer& answer, const TableAnswer& right) {
  return answer.units == right.units && answer.squares == right.squares && answer.by_degree == right.by_degree &&
         answer.max == right.max && right.job.holds(answer.witness) &&
         std::get<Coefficients>(solved(ListJob{{answer.witness}}, "reference")).values[0] == right.max;
}

TEST(KroneckerVerifier, AgreesWithBruteForceOnDamagedSolutions) {
  const auto block = std::get<BlockJob>(generated("n=10,m=3"));
  const std::vector<Instance> instances{generated("n=3"),
                                        generated("n=8"),
                                        generated("n=12,rows=4"),
                                        generated("n=12,bands=1"),
                                        generated("n=9,m=5"),
                                        generated("n=1,m=2"),
                                        ListJob{{block.triple_at(0), block.triple_at(13), block.triple_at(26)}}};
  Random random{6};
  std::size_t tried = 0;
  std::size_t accepted = 0;
  for (const Instance& instance : instances)
    std::visit(
        [&](const auto& right) {
          for (int round = 0; round < 300; ++round, ++tried) {
            const auto answer = damaged(right, random);
            const Verdict verdict = judged(instance, answer, tried);
            ASSERT_EQ(verdict.valid(), is_right(answer, right)) << "trial " << tried;
            accepted += verdict.valid() ? 1 : 0;
          }
        },
        solved(instance, "reference"));
  std::cout << tried << " damaged solutions were tried, and " << accepted << " of them were still right\n";
  EXPECT_GT(accepted, tried / 20);
  EXPECT_LT(accepted, tried / 2);
}

TEST(KroneckerVerifier, RejectsAnswersOfZeros) {
  const Instance block = generated("n=20,m=8");
  EXPECT_FALSE(judged(block, Coefficients{block, Array<Wide>(512)}).valid());
  const auto job = std::get<TableJob>(generated("n=23"));
  EXPECT_FALSE(judged(job, EntryCounter{job}.answer()).valid());

  // Even with the sums and the maximum, which cost nothing to find.
  auto lazy = std::get<TableAnswer>(solved(generated("n=20")));
  std::ranges::fill(lazy.units, UnitRecord{});
  EXPECT_EQ(judged(lazy.job, lazy, 0, Recount::sample_of(1)).rejection.value().code, "wrong_unit");
}

TEST(KroneckerVerifier, LocatesOneValueOffByOneInABlock) {
  const Instance block = generated("n=20,m=21");
  const Solution solution = solved(block);
  const Array<const Wide>& right = std::get<Coefficients>(solution).values;
  for (const std::size_t index : {std::size_t{0}, std::size_t{4321}, right.size() - 1}) {
    const Array<Wide> values(right.size());
    std::ranges::copy(right, values.begin());
    ++values[index];
    const Rejection rejection = judged(block, Coefficients{block, values}).rejection.value();
    EXPECT_EQ(fact<std::int64_t>(rejection.where, "index"), index);
    EXPECT_TRUE(
        test::contains(rejection.message, concat(" is ", decimal(right[index]), ", not ", decimal(values[index]))));
  }
}

TEST(KroneckerVerifier, ASampleSaysWhatItProvedAndCatchesAsOftenAsItSays) {
  const Instance instance = generated("n=17");
  auto answer = std::get<TableAnswer>(solved(instance));
  const Facts evidence = judged(instance, answer, 0, Recount::sample_of(2)).evidence;
  EXPECT_EQ(fact<std::string>(evidence, "nonzero"), "audited");
  EXPECT_EQ(fact<std::string>(evidence, "max"), "proved");
  EXPECT_EQ(fact<std::int64_t>(evidence, "units"), 5);
  EXPECT_DOUBLE_EQ(fact<double>(evidence, "passes_if_one_unit_is_wrong"), 0.6);
  EXPECT_EQ(fact<std::string>(judged(instance, answer, 0, Recount::all()).evidence, "nonzero"), "proved");

  --answer.units[3].nonzero;
  int passed = 0;
  for (int nonce = 0; nonce < 60; ++nonce)
    passed += judged(instance, answer, nonce, Recount::sample_of(2)).valid() ? 1 : 0;
  EXPECT_NEAR(passed, 36, 12);
  EXPECT_FALSE(judged(instance, answer, 0, Recount::all()).valid());
}

TEST(KroneckerVerifier, ASmallerMaximumIsRejectedWhateverUnitsAreDrawn) {
  const Instance instance = generated("n=20");
  auto answer = std::get<TableAnswer>(solved(instance));
  for (const Partition other : {shape({20}), shape({6, 5, 4, 2, 2, 1})}) {
    answer.witness = {other, other, other};
    answer.max = std::get<Coefficients>(solved(ListJob{{answer.witness}})).values[0];
    for (int nonce = 0; nonce < 3; ++nonce)
      EXPECT_TRUE(test::contains(judged(instance, answer, nonce, Recount::sample_of(1)).rejection.value().message,
                                 "has 6408361"));
  }
}

}  // namespace
}  // namespace seedjudge::kronecker
