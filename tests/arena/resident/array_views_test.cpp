#include "arena/instance_source.hpp"
#include "arena/resident/file_views.hpp"
#include "challenges/registry.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"

namespace seedjudge::test {
namespace {

struct ViewCase {
  std::string challenge;
  std::string track;
  std::string file;  ///< The instance, unless it is generated.
  std::string solver = "cpu";
  std::string settings;
};

AnyInstance instance_for(const ViewCase& given, const std::string& seed = "demo") {
  const Scratch scratch;
  InstanceRequest request{find_challenge(given.challenge), Settings::parse(given.track)};
  if (given.file.empty())
    request.seed = Seed::from_text(seed);
  else
    request.inputs = {scratch.write("instance", given.file)};
  return InstanceSource{request}.make(two_threads());
}

const std::vector<ViewCase> view_cases{
    {"transpose", "family=uniform,n=50"},
    {"transpose", "family=dense,rows=3,cols=5,precision=f64"},
    {"transpose", "family=random,rows=0,cols=4"},
    {"spgemm", "family=stencil,g=3"},
    {"spgemm", "family=random,rows=20,inner=9,cols=30,density=0.2", "", "cpu", "result=coo"},
    {"hypergraph", "parts=2,epsilon=0.5,objective=cut", "3 4 11\n2 1 2\n3 2 3\n1 3 4\n1\n2\n2\n1\n", "anneal-cpu"},
    {"hypergraph", "parts=2,epsilon=0.5,shares=2:1", "2 4 10\n1 2\n3 4\n1 2\n1 1\n1 2\n1 1\n", "anneal-cpu"},
    {"census", "n=7,f=6,m=12,j=8"},
    {"census", "n=5,k=7,witnesses=all"},
    {"census", "n=1"},
    {"census", "n=6"},
    {"census", "n=6,least=14"},
    {"census", "n=4,k=4", "", "reference"},
    {"census", "", "Cl\nD~{\nE~~w\n"},
    {"kronecker", "n=9,rows=4"},
    {"kronecker", "n=8,m=3"},
    {"kronecker", "", "3,1 2,2 2,1,1\n10,8,6,5,4,3,2,1,1 10,8,6,5,4,3,2,1,1 10,8,6,5,4,3,2,1,1\n"}};

TEST(ArrayViews, CarryAnInstanceThereAndItsSolutionBackUnchanged) {
  for (const ViewCase& given : view_cases) {
    SCOPED_TRACE(given.challenge + ' ' + given.track + given.file);
    const AnyChallenge& challenge = find_challenge(given.challenge);
    const ArrayViews& views = *challenge.array_views();
    const Solver& solver = find_solver(given.challenge, given.solver);
    const SolveRequest request{two_threads(), Settings::parse(given.settings).completed(solver.info.settings, "")};
    const AnyInstance instance = instance_for(given);

    const InstanceView view = views.view(instance);
    const AnyInstance there = views.to_instance(view.data);
    const AnySolution solved = solver.solve(there, request).solution;
    const Arrays answer = views.to_answer(there, solved);
    const AnySolution back = views.to_solution(instance, answer);

    EXPECT_EQ(challenge.describe(there, two_threads()).hash, challenge.describe(instance, two_threads()).hash);
    EXPECT_EQ(challenge.hash_solution(back, two_threads()), challenge.hash_solution(solved, two_threads()));
    EXPECT_TRUE(challenge.verify(instance, back, Seed{}, two_threads()).valid());
    for (const NamedArray& array : answer.arrays) {
      const auto limit = std::ranges::find(view.answer, array.name, &AnswerArray::name);
      ASSERT_NE(limit, view.answer.end()) << array.name;
      EXPECT_LE(array.size(), limit->most) << array.name;
    }
  }
}

TEST(ArrayViews, GiveAWarmUpWithTheSameArraysWhereTimeRanks) {
  const auto layout_of = [](const Arrays& data) {
    std::string layout;
    for (const NamedArray& array : data.arrays) layout += concat(array.name, ':', name_of(array.type), ' ');
    return layout;
  };
  for (const ViewCase& given : view_cases) {
    SCOPED_TRACE(given.challenge + ' ' + given.track + given.file);
    const AnyChallenge& challenge = find_challenge(given.challenge);
    const ArrayViews& views = *challenge.array_views();
    const AnyInstance instance = instance_for(given);
    const auto warm_up = views.warm_up(instance, Seed{}, two_threads());
    ASSERT_EQ(warm_up.has_value(), challenge.info().ranking == Ranking::time);
    if (!warm_up) continue;
    EXPECT_EQ(layout_of(views.view(*warm_up).data), layout_of(views.view(instance).data));
  }
}

TEST(ArrayViews, KnowAPatternAgainUnderOtherValues) {
  const auto fingerprints = [](const std::string& track, const std::string& seed) {
    return find_challenge("spgemm").array_views()->view(instance_for({"spgemm", track}, seed)).fingerprints;
  };
  EXPECT_EQ(fingerprints("family=stencil,g=3", "a"), fingerprints("family=stencil,g=3", "b"));
  EXPECT_NE(fingerprints("family=uniform,n=50", "a"), fingerprints("family=uniform,n=50", "b"));
}

TEST(FileViews, CarryFilesAndKnowWhenTheyLoseAnInstance) {
  const AnyChallenge& challenge = find_challenge("kronecker");
  const resident::FileViews views{challenge};
  const AnyInstance instance = instance_for({"kronecker", "", "2,1 2,1 2,1\n"});
  const auto is_right = [&](std::uint8_t digit) {
    Arrays answer;
    answer.add("solution", std::vector<std::uint8_t>{digit, '\n'});
    return challenge.verify(instance, views.to_solution(instance, answer), Seed{}, two_threads()).valid();
  };

  EXPECT_EQ(raw_bytes(views.view(instance).data["instance"].bytes), "2,1 2,1 2,1\n");
  EXPECT_TRUE(is_right('1'));
  EXPECT_FALSE(is_right('2'));
  EXPECT_TRUE(views.preserves(instance));
  // A hypergraph's file does not hold the number of parts.
  EXPECT_FALSE(resident::FileViews{find_challenge("hypergraph")}.preserves(
      instance_for({"hypergraph", "parts=2,epsilon=0", "1 2\n1 2\n"})));
}

TEST(AnswerArrays, MayHoldAnyIntegersThatFit) {
  Arrays answer;
  answer.add("wide", std::vector<std::int64_t>{7, 4294967295});
  answer.add("wrapping", std::vector<std::int64_t>{1, 4294967297});
  answer.add("negative", std::vector<std::int32_t>{-1});
  answer.add("real", std::vector<float>{1});
  const auto refusal = [&](const char* name, std::size_t size) {
    return message_of<MalformedSolution>([&] { return answer.integers<std::uint32_t>(name, size); });
  };

  EXPECT_EQ(answer.integers<std::uint32_t>("wide")[1], 4294967295U);
  EXPECT_EQ(refusal("wrapping", 2), "wrapping[1] is 4294967297; it must be from 0 to 4294967295");
  EXPECT_EQ(refusal("negative", 1), "negative[0] is -1; it must be from 0 to 4294967295");
  EXPECT_EQ(refusal("real", 1), "'real' holds f32; it must hold integers");
  EXPECT_EQ(refusal("wide", 3), "'wide' has 2 elements; it must have 3");
  EXPECT_EQ(refusal("absent", 0), "the answer has no array 'absent'");
}

}  // namespace
}  // namespace seedjudge::test
