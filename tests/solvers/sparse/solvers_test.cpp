#include "common/text.hpp"
#include "tests/challenges/sparse/matrices.hpp"

namespace seedjudge::test {
namespace {

template <class Instance>
using Named = std::vector<std::pair<std::string, Instance>>;

/// Rows of up to `length` of the last `reach` columns. Some are empty.
Matrix ragged(Index rows, Index cols, Index reach, Index length) {
  Random random{length};
  Entries entries;
  for (Index row = 0; row < rows; ++row)
    for (Index left = row % 9 == 4 ? 0 : random.below(length + 1); left > 0; --left)
      entries[{row, cols - 1 - random.below(reach)}] = 1;
  return matrix_of(rows, cols, entries);
}

/// Float32 from -largest to largest.
Matrix with_whole_values(Matrix matrix, Index largest) {
  const Array<float> values(matrix.entries);
  Random random{largest};
  for (float& value : values) value = static_cast<float>(random.below(2 * largest + 1)) - static_cast<float>(largest);
  matrix.precision = Precision::f32;
  matrix.values = values.bytes();
  return matrix;
}

/// Between them they have every kind of row that a solver tells apart, in both precisions.
Named<spgemm::Instance> awkward_products() {
  Named<spgemm::Instance> patterns;
  for (const char* track : {
           "family=uniform,n=1", "family=uniform,n=300", "family=stencil,g=7", "family=rmat,scale=9",
           "family=dense,rows=33,inner=300,cols=70", "family=dense,rows=0,inner=3,cols=2",
           "family=dense,rows=2,inner=0,cols=2", "family=dense,rows=2,inner=3,cols=0",
           "family=random,rows=50,cols=20000,inner=50,density=0",
           "family=random,rows=40000,cols=500,inner=500,density=0.01",   // Short rows, some of which merge.
           "family=dense,rows=2,inner=3,cols=120000",                    // More entries than shared memory holds.
           "family=random,rows=9,inner=3000,cols=3000000,density=0.001"  // Wider than a bitmap there.
       })
    patterns.emplace_back(track, seeded<SparseProduct>(track));
  patterns.emplace_back("clustered", product_of(ragged(300, 200, 200, 90), ragged(200, 50000, 1100, 70)));
  const auto tiers = product_of(ragged(60, 400, 400, 400), ragged(400, 70000, 70000, 900));
  patterns.emplace_back("every tier", tiers);
  patterns.emplace_back("wide keys", product_of(ragged(50, 40, 40, 30), ragged(40, 1 << 25, 1 << 25, 20)));
  patterns.emplace_back("last column", product_of(ragged(50, 40, 40, 30), ragged(40, 1 << 24, 40, 30)));

  Named<spgemm::Instance> instances;
  for (const auto& [name, pattern] : patterns)
    for (const Precision precision : {Precision::f32, Precision::f64})
      instances.emplace_back(
          concat(name, ' ', name_of(precision)),
          product_of(with_rough_values(pattern.a, precision), with_rough_values(pattern.b, precision)));
  // Whole numbers may be summed in any order, but only while no sum can pass 2^24.
  for (const Index largest : {3, 5000})
    instances.emplace_back(concat("whole numbers to ", largest),
                           product_of(with_whole_values(tiers.a, largest), with_whole_values(tiers.b, largest)));
  for (const char* track : {"family=dense,rows=2,inner=3,cols=120000,precision=f64",
                            "family=random,rows=9,inner=3000,cols=3000000,density=0.001"})
    instances.emplace_back(track, seeded<SparseProduct>(track));
  const Matrix tiny = matrix_of(2, 2, {{{0, 0}, 1e-20}, {{0, 1}, -0.0}, {{1, 0}, -1e-21}}, Precision::f32);
  instances.emplace_back("subnormal and negative zero", product_of(tiny, tiny));
  return instances;
}

/// A row of ones in `count` columns that are `step` apart.
struct Comb {
  Index first;
  Index count;
  Index step = 1;
};

Matrix combs(Index cols, const std::vector<Comb>& rows) {
  Entries entries;
  for (Index row = 0; row < rows.size(); ++row)
    for (Index i = 0; i < rows[row].count; ++i) entries[{row, rows[row].first + i * rows[row].step}] = 1;
  return matrix_of(rows.size(), cols, entries);
}

/// A few rows of each kind, so that racecheck can finish.
Named<spgemm::Instance> least_products() {
  // Each pair adds up to one kind of row: few products that merge, more that do not, clustered, and long.
  const std::vector<Comb> pairs{{0, 10, 7}, {0, 10, 14}, {0, 100, 3},  {1, 100, 3},
                                {0, 200},   {100, 200},  {0, 200, 64}, {0, 200, 96}};
  const Matrix each_kind = combs(pairs.size(), {{0, 2}, {2, 2}, {4, 2}, {6, 2}, {0, 0}});
  const Matrix one_sum = combs(2, {{0, 2}});
  constexpr Index large = 20000;
  constexpr Index wide = 1 << 25;
  std::vector<Comb> mostly_empty(large, {0, 0});
  mostly_empty.front() = mostly_empty.back() = {0, 2};

  Named<spgemm::Instance> instances;
  for (const auto& [name, a, b] : {std::tuple{"small, for a warp", one_sum, combs(20, {{0, 5, 3}, {0, 7, 2}})},
                                   {"small, for a block", one_sum, combs(1000, {{0, 300, 2}, {0, 300, 3}})},
                                   {"each kind of row", each_kind, combs(large, pairs)},
                                   {"packed", combs(pairs.size(), {{4, 2}, {6, 2}, {2, 6}}), combs(large, pairs)},
                                   {"wide keys", each_kind, combs(wide, pairs)},
                                   {"far apart", one_sum, combs(wide, {{0, 200, 64}, {wide / 2, 200, 64}})},
                                   {"more entries than slots", one_sum, combs(60000, {{0, 60000}, {0, 5}})},
                                   {"offsets for several blocks", combs(2, mostly_empty), combs(2, {{0, 2}, {1, 1}})}})
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      instances.emplace_back(concat(name, ", whole ", name_of(precision)),
                             product_of(to_precision(a, precision), to_precision(b, precision)));
      instances.emplace_back(concat(name, ", rough ", name_of(precision)),
                             product_of(with_rough_values(a, precision), with_rough_values(b, precision)));
    }
  return instances;
}

void expect_the_reference_bits(const Named<spgemm::Instance>& instances, std::initializer_list<const char*> solvers,
                               std::string_view settings = "") {
  for (const auto& [name, instance] : instances) {
    const std::string expected = hash_of(solve("reference", instance));
    for (const char* solver : solvers) {
      const Matrix answer = solve(solver, instance, settings);
      EXPECT_EQ(ruling(instance, answer), "valid") << solver << " on " << name;
      EXPECT_EQ(hash_of(answer), expected) << solver << " on " << name;
    }
  }
}

void expect_the_same_entries_as_coo(const char* solver) {
  const auto instance = seeded<SparseProduct>("family=rmat,scale=7");
  const Matrix coo = solve(solver, instance, "result=coo");
  EXPECT_EQ(coo.layout, Layout::coo);
  EXPECT_EQ(ruling(instance, coo), "valid");
  EXPECT_EQ(hash_of(coo), hash_of(solve("reference", instance)));
}

void expect_refusal_of_too_many_entries(const char* solver) {
  const auto plain = seeded<SparseProduct>("family=dense,rows=1000000,inner=1");
  EXPECT_TRUE(matches(test::error_of<InputError>([&] { solve(solver, plain); }),
                      because(ErrorCode::limit_exceeded, "1000000000000")));

  // Each row of B has half of the columns, so only counting shows the size.
  Entries halves;
  for (Index column = 0; column < 50000; ++column) halves[{column / 25000, column}] = 1;
  const auto instance = product_of(seeded<SparseProduct>("family=dense,rows=50000,inner=2,cols=1").a,
                                   matrix_of(2, 50000, halves, Precision::f32));
  EXPECT_TRUE(matches(test::error_of<InputError>([&] { solve(solver, instance); }),
                      because(ErrorCode::limit_exceeded, "2500000000")));
}

const std::vector sparse_tracks{"family=uniform,n=1",
                                "family=uniform,n=20000",
                                "family=stencil,g=13",
                                "family=fem,nodes=300",
                                "family=rmat,scale=12",
                                "family=random,rows=0,cols=5",
                                "family=random,rows=5,cols=0",
                                "family=random,rows=7,cols=9,density=0",
                                "family=random,rows=9000,cols=1,density=0.9",
                                "family=random,rows=1,cols=9000,density=0.9",
                                "family=random,rows=30000,cols=700,density=0.001",
                                "family=random,rows=300000,cols=3000000,density=1e-8"};
const std::vector dense_tracks{"family=dense,rows=1,cols=1",   "family=dense,rows=1,cols=300",
                               "family=dense,rows=300,cols=1", "family=dense,rows=0,cols=3",
                               "family=dense,rows=15,cols=99", "family=dense,rows=16,cols=99",
                               "family=dense,rows=99,cols=15", "family=dense,rows=99,cols=16",
                               "family=dense,rows=256",        "family=dense,rows=383,cols=131"};

void expect_exact_transposes(const char* solver, const std::vector<const char*>& tracks) {
  for (const std::string track : tracks)
    for (const char* precision : {",precision=f32", ",precision=f64"}) {
      const auto instance = seeded<Transposition>(track + precision);
      EXPECT_EQ(ruling(instance, solve(solver, instance)), "valid") << solver << " on " << instance.track;
    }
}

TEST(Products, HaveTheReferenceBitsOnThreads) {
  expect_the_reference_bits(awkward_products(), {"cpu"});
  expect_the_reference_bits(least_products(), {"cpu"});
}
TEST(Products, ComeAsCooToo) { expect_the_same_entries_as_coo("cpu"); }
TEST(Products, AreRefusedIfIndicesCannotHoldThem) { expect_refusal_of_too_many_entries("cpu"); }

TEST(Transposes, AreExact) {
  for (const char* solver : {"reference", "cpu"}) {
    expect_exact_transposes(solver, sparse_tracks);
    expect_exact_transposes(solver, dense_tracks);
  }
}

TEST(GpuProducts, HaveTheReferenceBits) {
  SKIP_WITHOUT_GPU();
  expect_the_reference_bits(awkward_products(), {"gpu", "gpu-simple"});
}

TEST(GpuProducts, EveryKernelHasTheReferenceBitsOnTheLeastInput) {
  SKIP_WITHOUT_GPU();
  const auto instances = least_products();
  expect_the_reference_bits(instances, {"gpu"});
  // The baseline and the change of layout have one path each, which the first pattern's four instances take.
  expect_the_reference_bits({instances.begin(), instances.begin() + 4}, {"gpu-simple"}, "result=coo");
}

TEST(GpuProducts, ComeAsCooToo) {
  SKIP_WITHOUT_GPU();
  expect_the_same_entries_as_coo("gpu");
}

TEST(GpuProducts, AreRefusedIfIndicesCannotHoldThem) {
  SKIP_WITHOUT_GPU();
  expect_refusal_of_too_many_entries("gpu");
}

TEST(GpuTransposes, AreExact) {
  SKIP_WITHOUT_GPU();
  expect_exact_transposes("gpu", sparse_tracks);
  expect_exact_transposes("gpu", dense_tracks);
  expect_exact_transposes("gpu-simple", dense_tracks);
}

TEST(GpuTransposes, EveryKernelIsExactOnTheLeastInput) {
  SKIP_WITHOUT_GPU();
  expect_exact_transposes("gpu",
                          {"family=uniform,n=300",                              // Two tiles.
                           "family=random,rows=300,cols=2,density=0.9",         // A radix sort of one pass.
                           "family=random,rows=4000,cols=1000,density=0.0001",  // And of two.
                           "family=dense,rows=70,cols=67", "family=dense,rows=3,cols=5", "family=dense,rows=5,cols=3"});
  expect_exact_transposes("gpu-simple", {"family=dense,rows=3,cols=5"});
}

TEST(CusparsePeer, BlamesNoAlgorithmForABadSetting) {
  struct Warnings : Progress {
    void warn(std::string_view message) override { text += message; }
    std::string text;
  } warnings;
  const auto solvers = solvers_of("spgemm");
  if (std::ranges::none_of(solvers, [](const Solver* solver) { return solver->info.name == "cusparse"; }))
    GTEST_SKIP() << "built without cuSPARSE";
  const auto instance = seeded<SparseProduct>("family=uniform,n=1");
  const Context context{on_cpu().threads, Device::gpu, warnings};

  EXPECT_TRUE(matches(test::error_of<InputError>([&] { solve("cusparse", instance, "chunk=0", context); }),
                      because(ErrorCode::out_of_range, "chunk", "'0'")));
  EXPECT_EQ(warnings.text, "");
}

TEST(GpuPeers, GiveValidAnswers) {
  SKIP_WITHOUT_GPU();
  const Matrix rough = with_rough_values(seeded<SparseProduct>("family=rmat,scale=9").a, Precision::f64);
  try {
    for (const auto& instance : {product_of(rough, rough), seeded<SparseProduct>("family=stencil,g=9"),
                                 seeded<SparseProduct>("family=random,rows=9,density=0")})
      for (const char* settings : {"algorithm=auto", "algorithm=2", "algorithm=3,result=coo"})
        EXPECT_EQ(ruling(instance, solve("cusparse", instance, settings)), "valid") << settings;
    expect_exact_transposes("cusparse", sparse_tracks);
    expect_exact_transposes("cublas", dense_tracks);
  } catch (const MachineError& error) {
    if (error.code != ErrorCode::missing_dependency) throw;
    GTEST_SKIP() << error.what();
  }
}

}  // namespace
}  // namespace seedjudge::test
