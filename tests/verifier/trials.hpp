#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>

#include "challenges/registry.hpp"
#include "common/files/memory_file.hpp"
#include "common/random.hpp"
#include "verifier/judge.hpp"

namespace seedjudge::test {

/// The environment's SEEDJUDGE_TRIALS asks for a longer run.
inline int trial_count(int usual) {
  const char* asked = std::getenv("SEEDJUDGE_TRIALS");
  return asked != nullptr ? std::stoi(asked) : usual;
}

template <class Items>
auto& any_of(Items& items, Random& random) {
  return items[random.below(items.size())];
}

/// The verdict on a file, with randomness that follows from `random`.
inline Verdict verdict_on_file(std::string_view challenge, const AnyInstance& instance, const MemoryFile& file,
                               Random& random) {
  ThreadPool threads{1};
  Timings timings;
  return Judge{find_challenge(challenge), instance, {threads}, Seed{}.with_nonce(random.next())}
      .judge_file(file.path(), timings)
      .verdict;
}

/// Counts verdicts, so that a test can tell that its damage reached every check.
class Tally {
 public:
  void add(const Verdict& verdict) {
    ++total_;
    ++counts_[verdict.valid() ? "valid" : verdict.rejection->code];
  }

  /// Each of the outcomes must make up more than `least_share` of the verdicts.
  void expect_each(double least_share, std::initializer_list<const char*> outcomes) {
    for (const char* outcome : outcomes) EXPECT_GT(counts_[outcome], least_share * total_) << outcome;
    std::cout << total_ << " damaged solutions:";
    for (const auto& [outcome, count] : counts_) std::cout << ' ' << outcome << '=' << count;
    std::cout << '\n';
  }

 private:
  std::map<std::string, int> counts_;
  int total_ = 0;
};

}  // namespace seedjudge::test
