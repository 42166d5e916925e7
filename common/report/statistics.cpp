#include "common/report/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <numeric>

namespace seedjudge::statistics {
namespace {

/// The largest k for which fewer than k heads in `tosses` fair tosses has probability `risk` at most.
std::size_t rare_heads(std::size_t tosses, double risk) {
  double log_chance = -static_cast<double>(tosses) * std::log(2.0);
  std::size_t heads = 0;
  double sum = std::exp(log_chance);
  while (sum <= risk) {
    log_chance += std::log(static_cast<double>(tosses - heads) / static_cast<double>(heads + 1));
    sum += std::exp(log_chance);
    ++heads;
  }
  return heads;
}

double middle_of_sorted(std::span<const double> values) {
  const double middle = values[(values.size() - 1) / 2] / 2 + values[values.size() / 2] / 2;
  return std::isnan(middle) ? 0 : middle;
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return middle_of_sorted(values);
}

Spread Spread::of(std::vector<double> values) {
  const double average = statistics::mean(values);
  std::ranges::sort(values);
  return {average, middle_of_sorted(values), values.front(), values.back()};
}

double student_quantile(double probability, double degrees_of_freedom) {
  return quantile(boost::math::students_t{degrees_of_freedom}, probability);
}

IntervalEstimate estimate_mean(std::span<const double> values, double confidence) {
  const double centre = mean(values);
  if (values.size() < 2) return {centre};
  const double variance = boost::math::statistics::sample_variance(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const double reach = student_quantile((1 + confidence) / 2, count - 1) * std::sqrt(variance / count);
  return {centre, centre - reach, centre + reach};
}

IntervalEstimate estimate_median(std::vector<double> values, double confidence) {
  std::ranges::sort(values);
  const std::size_t rank = rare_heads(values.size(), (1 - confidence) / 2);
  if (rank == 0) return {middle_of_sorted(values)};
  return {middle_of_sorted(values), values[rank - 1], values[values.size() - rank]};
}

}  // namespace seedjudge::statistics
