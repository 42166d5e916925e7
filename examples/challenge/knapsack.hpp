#pragma once

#include "challenges/challenge.hpp"

namespace seedjudge::knapsack {

struct Item {
  std::int64_t weight;
  std::int64_t value;
};

/// Choose items of the greatest total value, whose weights add up to no more than the capacity.
///
/// An instance file has the number of items and the capacity, then a line for each item with its weight and value.
/// A solution file has a line for each item: 1 if it is taken, and otherwise 0.
struct Knapsack {
  static constexpr std::string_view name = "knapsack";
  using Path = std::filesystem::path;

  /// It holds no seed, so solvers see only the problem.
  struct Instance {
    std::int64_t capacity = 0;
    std::vector<Item> items;
  };
  /// For each item, whether it is taken.
  using Solution = std::vector<std::uint8_t>;

  static ChallengeInfo info();
  static void check_track(const Settings& track, const std::optional<Seed>& seed);
  static Instance generate(const Settings& track, const std::optional<Seed>& seed, const Context& /*context*/);
  static Instance load(const Settings& /*track*/, std::span<const Path> files, const Context& /*context*/);
  static Description describe(const Instance& instance, const Context& /*context*/);
  static void write_instance(const Instance& instance, const Path& file, const Context& /*context*/);
  static Solution read_solution(const Instance& instance, const Path& file, const Context& /*context*/);
  static void write_solution(const Solution& taken, const Path& file, const Context& /*context*/);
  static Digest hash_solution(const Solution& taken, const Context& /*context*/);
  static Verdict verify(const Instance& instance, const Solution& taken, const Seed& /*entropy*/,
                        const Context& /*context*/);
};
static_assert(Challenge<Knapsack>);

}  // namespace seedjudge::knapsack
