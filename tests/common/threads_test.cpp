#include "common/system/threads.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include "common/system/waiting.hpp"

namespace seedjudge {
namespace {

TEST(ThreadPool, RunsEveryTaskOnceEvenWhenTasksNest) {
  ThreadPool threads{4};
  std::vector<int> runs(1000);
  threads.run(10,
              [&](std::size_t outer) { threads.run(100, [&](std::size_t inner) { ++runs[outer * 100 + inner]; }); });
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(ThreadPool, AThreadThatWaitsForOthersStillLooksUp) {
  ThreadPool threads{2};
  std::atomic<int> looks = 0;
  std::latch both_busy{2};
  const auto caller = std::this_thread::get_id();
  const WhileWaiting watching{[&] { ++looks; }};
  threads.run(2, [&](std::size_t /*task*/) {
    both_busy.arrive_and_wait();
    while (std::this_thread::get_id() != caller && looks < 2) std::this_thread::yield();
  });
  EXPECT_GE(looks, 2);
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

/// Returns only if each of the pool's threads takes one task.
void run_on_every_thread(unsigned count, const std::function<void()>& task) {
  std::latch all_there{count};
  ThreadPool{count}.run(count, [&](std::size_t /*index*/) {
    task();
    all_there.arrive_and_wait();
  });
}

TEST(ThreadPool, ReusesTheThreadsOfEarlierPoolsAndEndsNone) {
  static std::atomic<int> begun = 0;
  static std::atomic<int> ended = 0;
  struct Life {
    Life() { ++begun; }
    ~Life() { ++ended; }
  };
  // A forked child starts without the threads that other tests have left idle.
  const auto count_threads = [] {
    for (int pool = 0; pool < 200; ++pool) run_on_every_thread(4, [] { thread_local const Life life; });
    std::cerr << begun << " begun, " << ended << " ended";
    _exit(0);
  };
  EXPECT_EXIT(count_threads(), testing::ExitedWithCode(0), "(^|\n)4 begun, 0 ended");
}

TEST(ThreadPool, WorksInAForkedChild) {
  run_on_every_thread(3, [] {});
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    run_on_every_thread(3, [] {});
    _exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace seedjudge
