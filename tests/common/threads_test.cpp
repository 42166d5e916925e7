#include "common/threads.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <vector>

namespace seedjudge {
namespace {

TEST(ThreadPool, RunsEveryTaskOnceEvenWhenTasksNest) {
  ThreadPool threads{4};
  std::vector<int> runs(1000);
  threads.run(10,
              [&](std::size_t outer) { threads.run(100, [&](std::size_t inner) { ++runs[outer * 100 + inner]; }); });
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(ThreadPool, RangesCoverTheWholeSpanWithoutOverlap) {
  ThreadPool threads{3};
  std::vector<int> runs(1001);
  threads.run_ranges(runs.size(), /*grain=*/64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++runs[i];
  });
  EXPECT_EQ(runs, std::vector<int>(1001, 1));
}

TEST(ThreadPool, PassesATaskFailureToTheCallerAndStaysUsable) {
  ThreadPool threads{3};
  const auto fail_once = [](std::size_t task) {
    if (task == 7) throw std::runtime_error{"seven"};
  };
  EXPECT_THROW(threads.run(100, fail_once), std::runtime_error);
  EXPECT_NO_THROW(threads.run(7, fail_once));
}

}  // namespace
}  // namespace seedjudge
