#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "challenges/census/graphs/bits.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::census {

/// A bound that refutes graphs near the maximum, which have no large clique. Give each edge a weight of at least 1, and
/// let the weight of a set be the product of its edges' weights. If c colours suffice, the weight of all edges is at
/// most that of the heaviest conflict-free set to the power c. Any weights give a valid bound. The best are the dual
/// solution of fractional colouring, which a few rounds of Sinkhorn scaling approximate.
template <class Word>
class ClassWeights {
 public:
  /// `rounds` limits the updates of the weights. A higher limit also makes it give up less readily.
  template <class Rows>
  SEEDJUDGE_INLINED ClassWeights(const Rows& rows, Word edges, int colours, int rounds)
      : edges_{edges}, colours_{colours} {
    classes_.reserve(usual_classes);
    list_classes(rows, 0, edges, 0);
    index_classes();
    for (int round = 0; !weigh() && round < rounds; ++round) {
      // The shares approximate a fractional colouring. Once that nearly fits in the colours, refuting is unlikely.
      const float used = std::accumulate(shares_.begin(), shares_.end(), 0.0F);
      if (round >= least_rounds && used < static_cast<float>(colours) + promising_excess / static_cast<float>(rounds))
        break;
      for (std::size_t index = 0; index < classes_.size(); ++index)
        shares_[index] = std::max(shares_[index] * static_cast<float>(heft_[index] / full_weight), least_share);
      for (int sweep = 0; sweep < sweeps_per_round; ++sweep) rescale();
    }
  }

  [[nodiscard]] bool refutes() const { return heaviest_ < needed_; }

  /// Some colouring, if there is any, has one of these classes. The most promising come first.
  [[nodiscard]] std::vector<Word> classes_to_try() const {
    const auto is_heavy_enough = [this](std::uint32_t index) {
      return index < classes_.size() && heft_[index] >= needed_;
    };
    std::vector<std::uint32_t> fewest;
    for (Word left = edges_; left != 0;) {
      const bool is_first = left == edges_;
      const int edge = take_highest(left);
      std::vector<std::uint32_t> options;
      std::copy_if(holders_.begin() + starts_[edge], holders_.begin() + starts_[edge + 1], std::back_inserter(options),
                   is_heavy_enough);
      if (is_first || options.size() < fewest.size()) fewest = std::move(options);
    }
    std::ranges::stable_sort(fewest, std::greater{}, [this](std::uint32_t index) { return shares_[index]; });
    std::vector<Word> members(fewest.size());
    std::ranges::transform(fewest, members.begin(), [this](std::uint32_t index) { return classes_[index]; });
    return members;
  }

 private:
  /// Each edge's list of classes is padded to a multiple of this, with dummy classes whose share is zero.
  static constexpr std::uint32_t stride = 4;
  static constexpr std::size_t usual_classes = 512;
  static constexpr int sweeps_per_round = 3;
  static constexpr int least_rounds = 2;
  /// More rounds are tried only while the shares exceed the number of colours by this amount divided by `rounds`.
  static constexpr float promising_excess = 2.4F;
  static constexpr float first_share = 0.1F;
  static constexpr float least_share = 1e-12F;
  /// An edge's initial weight, if its largest class has 1, 2, ... edges. The weights of classes in use tend to the
  /// first.
  static constexpr std::array<float, 7> first_weights{64, 8, 4, 2.83, 2.3, 2, 1.7};
  static constexpr float full_weight = first_weights[0];
  /// Keeps any product of 120 weights finite.
  static constexpr float most_weight = 4 * full_weight;
  /// This is far above the rounding error of the few hundred operations behind a comparison.
  static constexpr double margin = 1e-9;

  /// Uses Bron–Kerbosch to list the maximal conflict-free sets that hold `chosen`, some of `fitting` and none of
  /// `passed`.
  template <class Rows>
  void list_classes(const Rows& rows, Word chosen, Word fitting, Word passed) {
    const int pivot = highest(passed != 0 ? passed : fitting);
    for (Word untried = fitting & (rows[pivot] | only<Word>(pivot)); untried != 0;) {
      const int edge = take_highest(untried);
      fitting ^= only<Word>(edge);
      if (const Word next = fitting & ~rows[edge]; next != 0)
        list_classes(rows, chosen | only<Word>(edge), next, passed & ~rows[edge]);
      else if ((passed & ~rows[edge]) == 0)
        classes_.push_back(chosen | only<Word>(edge));
      passed |= only<Word>(edge);
    }
  }

  SEEDJUDGE_INLINED void index_classes() {
    std::array<std::uint32_t, bits_in<Word>> counts{};
    std::array<std::size_t, bits_in<Word>> largest{};
    for (const Word members : classes_)
      for (Word left = members; left != 0;) {
        const int edge = take_highest(left);
        ++counts[edge];
        largest[edge] = std::max<std::size_t>(largest[edge], size_of(members) - 1);
      }
    for (int edge = 0; edge < bits_in<Word>; ++edge) {
      starts_[edge + 1] = starts_[edge] + divide_up(counts[edge], stride) * stride;
      weights_[edge] = first_weights[std::min(largest[edge], first_weights.size() - 1)];
    }
    holders_.resize(starts_.back());
    for (std::uint32_t at = 0; at < holders_.size(); ++at) holders_[at] = classes_.size() + at % stride;
    for (std::uint32_t index = 0; index < classes_.size(); ++index)
      for (Word left = classes_[index]; left != 0;) {
        const int edge = take_highest(left);
        holders_[starts_[edge] + --counts[edge]] = index;
      }
    shares_.assign(classes_.size(), first_share);
    shares_.resize(classes_.size() + stride);
    heft_.resize(shares_.size());
  }

  template <class Number>
  SEEDJUDGE_INLINED void scale_around(int edge, std::vector<Number>& by_class, Number factor) const {
    for (std::size_t at = starts_[edge]; at < starts_[edge + 1]; at += stride)
      for (std::size_t lane = 0; lane < stride; ++lane) by_class[holders_[at + lane]] *= factor;
  }

  /// Computes the bound from the edges' weights, and returns whether it refutes the graph.
  SEEDJUDGE_INLINED bool weigh() {
    std::ranges::fill(heft_, 1.0);
    needed_ = 1 - margin;
    for (Word left = edges_; left != 0;) {
      const int edge = take_highest(left);
      needed_ *= weights_[edge];
      if (weights_[edge] > 1) scale_around<double>(edge, heft_, weights_[edge]);
    }
    heaviest_ = *std::max_element(heft_.begin(), heft_.end() - stride);
    for (int colour = 1; colour < colours_; ++colour) needed_ /= heaviest_;
    return refutes();
  }

  /// For each edge in turn, scales the shares of its classes towards a sum of 1, and its weight by the same factor.
  SEEDJUDGE_INLINED void rescale() {
    for (Word left = edges_; left != 0;) {
      const int edge = take_highest(left);
      std::array<float, stride> covers{};
      for (std::size_t at = starts_[edge]; at < starts_[edge + 1]; at += stride)
        for (std::size_t lane = 0; lane < stride; ++lane) covers[lane] += shares_[holders_[at + lane]];
      const float cover = (covers[0] + covers[1]) + (covers[2] + covers[3]);
      const float before = weights_[edge];
      if (cover >= 1 && before == 1) continue;
      weights_[edge] = std::min(most_weight, std::max(1.0F, before / cover));
      scale_around(edge, shares_, weights_[edge] * (1 / before));
    }
  }

  Word edges_;
  int colours_;
  std::vector<Word> classes_;
  std::vector<float> shares_;  ///< How much of a colour each class gets in the fractional colouring.
  std::vector<double> heft_;   ///< The weight of each class.
  std::array<std::uint32_t, bits_in<Word> + 1> starts_{};
  std::vector<std::uint32_t> holders_;  ///< The classes that hold each edge, from `starts_[edge]` on.
  std::array<float, bits_in<Word>> weights_;
  double heaviest_ = 1;
  double needed_ = 0;  ///< Every class of a colouring weighs at least this much.
};

}  // namespace seedjudge::census
