#pragma once

#include <vector>

namespace seedjudge::pages {

/// Lays a range of numbers along an axis, widened to round ends, with a few round ticks.
class Scale {
 public:
  enum class Kind {
    linear,
    whole,        ///< Linear, with ticks at whole numbers.
    logarithmic,  ///< For numbers above 0.
  };

  Scale(double least, double most, Kind kind);

  /// From 0 to 1. What lies outside, infinity too, is put at the nearer end.
  [[nodiscard]] double place(double value) const;
  [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

 private:
  bool logarithmic_;
  std::vector<double> ticks_;  ///< Two at least; the first and last are the ends.
};

}  // namespace seedjudge::pages
