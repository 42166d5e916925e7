#include "arena/doctor/doctor.hpp"

#include "challenges/registry.hpp"
#include "tests/arena/squares.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::test {
namespace {

enum class Fault { none, warning, other_instance, wrong_answer, lost_device };

/// It only pretends to use the GPU, so its faults can be had on any machine.
struct Pretender : Squares {
  static constexpr std::string_view name = "pretender";
  static inline Fault fault = Fault::none;

  static ChallengeInfo info() { return {.standard_tracks = {"n=5"}, .seeded_keys = Squares::info().seeded_keys}; }
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& context) {
    Instance instance = Squares::generate(track, seed, context);
    if (context.device == Device::cpu) return instance;
    if (fault == Fault::warning) context.progress.warn("it emulates");
    if (fault == Fault::lost_device) throw MachineError{"the GPU is lost"};
    instance.end += fault == Fault::other_instance ? 1 : 0;
    return instance;
  }
  static Solved<Solution> solve(const Instance& instance, const SolveRequest& /*request*/) {
    Solution solution;
    for (auto i = instance.begin; i < instance.end; ++i)
      solution.squares->push_back(i * i + (fault == Fault::wrong_answer ? 1 : 0));
    return {std::move(solution)};
  }
};
const SolverRegistration<Pretender> pretending_solver{{.name = "pretend"}, Pretender::solve};

testing::AssertionResult finds(Fault fault, Health health, std::string_view detail) {
  Pretender::fault = fault;
  ThreadPool threads{1};
  const Finding finding = check_on_gpu(ErasedChallenge<Pretender>{}, threads);
  if (finding.health != health) return testing::AssertionFailure() << name_of(finding.health) << ": " << finding.detail;
  return contains(finding.detail, detail);
}

TEST(SelfCheck, TellsEachFaultOfADevice) {
  EXPECT_TRUE(finds(Fault::none, Health::ok, "n=5: the instance is the CPU's, and the answer of pretend verifies"));
  EXPECT_TRUE(finds(Fault::warning, Health::lacking, "verifies; it emulates"));
  EXPECT_TRUE(finds(Fault::other_instance, Health::failed, "another instance than the CPU"));
  EXPECT_TRUE(finds(Fault::wrong_answer, Health::failed, "the answer of pretend is rejected"));
  EXPECT_TRUE(finds(Fault::lost_device, Health::failed, "the GPU is lost"));
}

TEST(GpuSelfCheck, PassesForEveryChallenge) {
  SKIP_WITHOUT_GPU();
  ThreadPool threads{available_cores()};
  for (const AnyChallenge* challenge : all_challenges()) {
    const Finding finding = check_on_gpu(*challenge, threads);
    EXPECT_NE(finding.health, Health::failed) << finding.topic << ", " << finding.detail;
  }
}

std::string state_of(const Outcome& outcome, std::string_view topic) {
  const auto json = outcome.json();
  for (const auto& finding : json.at("findings"))
    if (finding.at("topic") == topic) return finding.at("state");
  return "absent";
}

TEST(Doctor, FailsForWantOfAGpuOnlyIfOneIsDemanded) {
  const Shell shell;
  const Outcome plain = shell.run("seedjudge doctor --json");
  EXPECT_EQ(plain.status, 0);
  EXPECT_EQ(state_of(plain, "GPU"), "lacking");
  const Outcome demanding = shell.run("seedjudge doctor --json --device gpu");
  EXPECT_EQ(demanding.status, 3);
  EXPECT_EQ(demanding.json().at("healthy"), false);
  EXPECT_EQ(state_of(shell.run("seedjudge doctor --json --device cpu"), "GPU"), "absent");
}

const std::string solve_path = " seedjudge solve hypergraph --input path.hgr --track parts=2 --json";

testing::AssertionResult falls_back(const Outcome& outcome, std::string_view cause) {
  if (outcome.status != 0 || outcome.json().at("device") != "cpu")
    return testing::AssertionFailure() << outcome.out << outcome.err;
  return contains(outcome.err, concat("working on the CPU, as the GPU cannot be used: ", cause));
}

TEST(AutoDevice, IsTheCpuUnderADriverThatIsTooOldAndSaysSo) {
  if (SEEDJUDGE_HAS_CUDA == 0) GTEST_SKIP() << "built without CUDA";
  const Shell shell;
  shell.write("driver.c", "int cuDriverGetVersion(int* version) { *version = 11040; return 0; }\n");
  if (shell.run("cc -shared -fPIC driver.c -o libcuda.so.1").status != 0) GTEST_SKIP() << "no C compiler";

  EXPECT_TRUE(falls_back(shell.run("LD_LIBRARY_PATH=$PWD" + solve_path), "starting the GPU"));
  EXPECT_TRUE(fails(shell.run_json("LD_LIBRARY_PATH=$PWD" + solve_path + " --device gpu"), 3,
                    because(ErrorCode::no_gpu, "driver version")));
}

TEST(AutoDevice, IsTheCpuWithoutAWordWhereNoGpuShows) { EXPECT_EQ(Shell{}.run(solve_path).err, ""); }

TEST(GpuAutoDevice, IsTheCpuIfTheDriverCannotLoadTheKernels) {
  SKIP_WITHOUT_GPU();
  // With these the driver takes neither machine code nor PTX.
  const std::string refusing =
      "unset CUDA_VISIBLE_DEVICES; CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1";
  EXPECT_TRUE(falls_back(Shell{}.run(refusing + solve_path), ""));
}

TEST(Doctor, LooksForProgramsOnThePath) {
  const Shell shell;
  const std::string doctor = "program=$(command -v seedjudge); PATH=$PWD \"$program\" doctor --json";
  EXPECT_EQ(state_of(shell.run(doctor), "MPI"), "lacking");
  EXPECT_EQ(state_of(shell.run("touch mpirun; chmod +x mpirun; " + doctor), "MPI"), "ok");
}

}  // namespace
}  // namespace seedjudge::test
