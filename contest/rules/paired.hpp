#pragma once

#include "contest/rules/score.hpp"

// Two entries of a judged board have had the same instances, so their differences tell far more than their means.
namespace seedjudge::contest {

inline constexpr double paired_confidence = 0.99;
/// Where a program's code and arrays happen to land can change its time by this share, however often it runs.
inline constexpr double least_told_speedup = 0.01;

struct PairedComparison {
  std::int64_t wins = 0;  ///< Instances on which the first entry is the better.
  std::int64_t losses = 0;
  /// By how much the first is better on the instances that both have solved, if there are any. It is a difference in
  /// quality or, where time ranks, the share by which the second takes longer.
  std::optional<double> lead;
  std::optional<Interval> interval;  ///< Of the lead. It takes two legs.
  /// One of them has solved more instances, or the interval leaves no doubt which is the better.
  bool told_apart = false;
};

/// `legs` has the number of instances in each leg, in order; without it, each instance is a leg. Results within a leg
/// share a process and a moment, and so their luck, which is why the interval rests on the legs' means.
PairedComparison compare_in_pairs(const Entry& first, const Entry& second, Ranking ranking,
                                  std::span<const std::size_t> legs = {});

}  // namespace seedjudge::contest
