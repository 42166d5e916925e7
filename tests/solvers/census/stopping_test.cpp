#include "challenges/census/search/extension.hpp"
#include "challenges/census/search/sweep.hpp"
#include "solvers/census/reference.hpp"
#include "tests/challenges/census/support.hpp"

namespace seedjudge::census {
namespace {

/// Stands for a time limit that passes after so many heartbeats.
class Impatient : public Progress {
 public:
  explicit Impatient(int heartbeats) : left_{heartbeats} {}

  void heartbeat() override {
    if (--left_ < 0) throw SolverError{"out of time"};
  }

 private:
  int left_;
};

TEST(CensusTimeLimit, CanStopEachStepThatReportsNoProgress) {
  Impatient beam{100};
  EXPECT_THROW(edges_within_reach(16, beam), SolverError);

  Impatient roots{3};
  ThreadPool one_thread{1};
  EXPECT_THROW(roots_by_unit({16, 70, 120}, {one_thread, Device::cpu, roots}), SolverError);

  Impatient chunk{3};
  EXPECT_THROW(count_chunk(std::get<Sweep>(make("n=16,k=20,count=100000000")), 0, chunk), SolverError);

  Impatient backtracking{3};
  Random random{1};
  EXPECT_THROW(colour_plainly(random_graph(16, 30, random), 16, backtracking), SolverError);
}

}  // namespace
}  // namespace seedjudge::census
