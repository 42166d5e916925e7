#pragma once

#include <cmath>
#include <span>
#include <vector>

// None of these draws random numbers. A confidence is a share, such as 0.95, and intervals are two-sided.
namespace seedjudge::statistics {

/// An end is infinite where the data sets no bound.
struct IntervalEstimate {
  double value = 0;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

/// These two need one value at least. A median between the two infinities is 0.
double mean(std::span<const double> values);
double median(std::vector<double> values);

/// The middle and the range of some values.
struct Spread {
  /// It needs one value at least.
  static Spread of(std::vector<double> values);

  double mean = 0;
  double median = 0;
  double least = 0;
  double most = 0;
};

/// The value that Student's t stays below with that probability.
double student_quantile(double probability, double degrees_of_freedom);

/// Student's interval, which is right for normal data and approximate for other.
IntervalEstimate estimate_mean(std::span<const double> values, double confidence);

/// The interval between two order statistics, which inverts the sign test. It has at least the stated coverage for
/// any distribution, values may be infinite, and lowering a value never raises either end.
IntervalEstimate estimate_median(std::vector<double> values, double confidence);

}  // namespace seedjudge::statistics
