#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "challenges/census/bits.hpp"

namespace seedjudge::census {

/// The bound that refutes graphs near the maximum. They have no large clique, and fail by counting: give each edge a
/// weight of at least 1, and multiply. If c colours suffice, the weight of all edges is at most that of the heaviest
/// conflict-free set to the power c. Any weights give a true bound. The best are the duals of fractional colouring,
/// which a few rounds of Sinkhorn's scaling approach.
template <class Word>
class ClassWeights {
 public:
  template <class Rows>
  SEEDJUDGE_HOST_DEVICE ClassWeights(const Rows& rows, Word edges, int colours, int rounds)
      : edges_{edges}, colours_{colours} {
    classes_.reserve(usual_classes);
    list_classes(rows, 0, edges, 0);
    index_classes();
    for (int round = 0; !weigh() && round < rounds; ++round) {
      double used = 0;
      for (Class& one : classes_) used += one.share = std::max(one.share * one.weight * (1 / full_weight), 1e-30);
      if (round > 2 && used < colours - 0.25 && heaviest_ < 1.1 * full_weight) break;  // No bound is in sight.
      for (int sweep = 0; sweep < sweeps_per_round; ++sweep) rescale();
    }
  }

  [[nodiscard]] bool refutes() const { return heaviest_ < needed_; }

  /// Some colouring, if there is any, has one of these classes. The most promising come first.
  [[nodiscard]] std::vector<Word> classes_to_try() const {
    const auto is_heavy_enough = [this](std::uint32_t index) { return classes_[index].weight >= needed_; };
    std::vector<std::uint32_t> fewest;
    for (Word left = edges_; left != 0;) {
      const bool is_first = left == edges_;
      const int edge = take_highest(left);
      std::vector<std::uint32_t> options;
      std::copy_if(holders_.begin() + starts_[edge], holders_.begin() + starts_[edge + 1], std::back_inserter(options),
                   is_heavy_enough);
      if (is_first || options.size() < fewest.size()) fewest = std::move(options);
    }
    std::ranges::stable_sort(fewest, std::greater{}, [this](std::uint32_t index) { return classes_[index].share; });
    std::vector<Word> members(fewest.size());
    std::ranges::transform(fewest, members.begin(), [this](std::uint32_t index) { return classes_[index].members; });
    return members;
  }

 private:
  struct Class {
    Word members;
    double share = 0.1;  ///< How much of a colour it gets in the fractional colouring.
    double weight = 1;
  };

  static constexpr std::size_t usual_classes = 512;
  static constexpr int sweeps_per_round = 3;
  /// What the weights of the classes in use tend to, and the weight of an edge whose largest class has 1, 2, ... edges.
  static constexpr std::array<double, 7> first_weights{64, 8, 4, 2.83, 2.3, 2, 1.7};
  static constexpr double full_weight = first_weights[0];
  /// Keeps any product of 120 weights finite.
  static constexpr double most_weight = 4 * full_weight;
  /// Far above the error of the few hundred roundings behind a comparison.
  static constexpr double margin = 1e-9;

  /// Bron and Kerbosch: the maximal conflict-free sets that hold `chosen`, some of `fitting` and none of `passed`.
  template <class Rows>
  void list_classes(const Rows& rows, Word chosen, Word fitting, Word passed) {
    const int pivot = highest(passed != 0 ? passed : fitting);
    for (Word untried = fitting & (rows[pivot] | only<Word>(pivot)); untried != 0;) {
      const int edge = take_highest(untried);
      fitting ^= only<Word>(edge);
      if (const Word next = fitting & ~rows[edge]; next != 0)
        list_classes(rows, chosen | only<Word>(edge), next, passed & ~rows[edge]);
      else if ((passed & ~rows[edge]) == 0)
        classes_.push_back({chosen | only<Word>(edge)});
      passed |= only<Word>(edge);
    }
  }

  SEEDJUDGE_HOST_DEVICE void index_classes() {
    std::array<std::size_t, bits_in<Word>> largest{};
    for (const Class& one : classes_)
      for (Word left = one.members; left != 0;) {
        const int edge = take_highest(left);
        ++starts_[edge];
        largest[edge] = std::max<std::size_t>(largest[edge], size_of(one.members) - 1);
      }
    for (int edge = 0; edge < bits_in<Word>; ++edge) {
      starts_[edge + 1] += starts_[edge];
      weights_[edge] = first_weights[std::min(largest[edge], first_weights.size() - 1)];
    }
    holders_.resize(starts_.back());
    for (std::uint32_t index = 0; index < classes_.size(); ++index)
      for (Word left = classes_[index].members; left != 0;) holders_[--starts_[take_highest(left)]] = index;
  }

  /// Works out the bound from the edges' weights, and says if it refutes.
  SEEDJUDGE_HOST_DEVICE bool weigh() {
    for (Class& one : classes_) one.weight = 1;
    needed_ = 1 - margin;
    for (Word left = edges_; left != 0;) {
      const int edge = take_highest(left);
      const double weight = weights_[edge];
      needed_ *= weight;
      for (std::uint32_t at = starts_[edge]; at < starts_[edge + 1]; ++at) classes_[holders_[at]].weight *= weight;
    }
    heaviest_ = 1;
    for (const Class& one : classes_) heaviest_ = std::max(heaviest_, one.weight);
    for (int colour = 1; colour < colours_; ++colour) needed_ /= heaviest_;
    return refutes();
  }

  /// Scales the shares around each edge in turn so that they cover it once, and the edge's weight with them.
  SEEDJUDGE_HOST_DEVICE void rescale() {
    for (Word left = edges_; left != 0;) {
      const int edge = take_highest(left);
      double cover = 0;
      for (std::uint32_t at = starts_[edge]; at < starts_[edge + 1]; ++at) cover += classes_[holders_[at]].share;
      if (cover >= 1 && weights_[edge] == 1) continue;
      const double weight = std::clamp(weights_[edge] / cover, 1.0, most_weight);
      const double factor = weight / std::exchange(weights_[edge], weight);
      for (std::uint32_t at = starts_[edge]; at < starts_[edge + 1]; ++at) classes_[holders_[at]].share *= factor;
    }
  }

  Word edges_;
  int colours_;
  std::vector<Class> classes_;
  std::array<std::uint32_t, bits_in<Word> + 1> starts_{};
  std::vector<std::uint32_t> holders_;  ///< For each edge, from its start: the classes that hold it.
  std::array<double, bits_in<Word>> weights_;
  double heaviest_ = 1;
  double needed_ = 0;  ///< Every class of a colouring weighs at least this much.
};

}  // namespace seedjudge::census
