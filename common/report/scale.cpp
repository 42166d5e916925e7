#include "common/report/scale.hpp"

#include <algorithm>
#include <cmath>

namespace seedjudge::pages {
namespace {

constexpr int most_intervals = 5;
/// Keeps rounding from adding an interval to a range that ends on a tick.
constexpr double slack = 1e-9;

std::vector<double> even_ticks(double least, double most, double least_step) {
  if (most - least <= slack * std::abs(most)) {
    const double room = least == 0 ? 1 : std::abs(least) / 20;
    most += room;
    least -= least == 0 ? 0 : room;
  }
  const double rough = std::max((most - least) / most_intervals, least_step);
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double multiple : {5, 2, 1})
    if (multiple * decade >= rough * (1 - slack)) step = multiple * decade;
  std::vector<double> ticks;
  const auto last = std::llround(std::ceil(most / step - slack));
  for (auto i = std::llround(std::floor(least / step + slack)); i <= last; ++i)
    ticks.push_back(static_cast<double>(i) * step);
  return ticks;
}

/// Number `i` of ... 0.5, 1, 2, 5, 10 ..., with 1 at 0.
double one_two_five(int i) {
  const double decade = std::floor(i / 3.0);
  const double within = i - 3 * decade;
  return (1 + within * within) * std::pow(10, decade);
}

std::vector<double> logarithmic_ticks(double least, double most) {
  if (most < 4 * least) {
    std::vector<double> ticks = even_ticks(least, most, 0);
    if (ticks.front() > 0) return ticks;
  }
  if (most > 50 * least) {
    std::vector<double> ticks = even_ticks(std::log10(least), std::log10(most), 1);
    for (double& tick : ticks) tick = std::pow(10, tick);
    return ticks;
  }
  int i = 3 * static_cast<int>(std::floor(std::log10(least)));
  while (one_two_five(i + 1) <= least) ++i;
  std::vector<double> ticks{one_two_five(i)};
  while (ticks.back() < most) ticks.push_back(one_two_five(++i));
  return ticks;
}

std::vector<double> ticks_of(double least, double most, Scale::Kind kind) {
  if (kind == Scale::Kind::logarithmic) return logarithmic_ticks(least, most);
  return kind == Scale::Kind::whole ? even_ticks(std::floor(least), std::ceil(most), 1) : even_ticks(least, most, 0);
}

}  // namespace

Scale::Scale(double least, double most, Kind kind)
    : logarithmic_{kind == Kind::logarithmic}, ticks_{ticks_of(least, most, kind)} {}

double Scale::place(double value) const {
  const double first = ticks_.front();
  const double last = ticks_.back();
  value = std::clamp(value, first, last);
  return logarithmic_ ? std::log(value / first) / std::log(last / first) : (value - first) / (last - first);
}

}  // namespace seedjudge::pages
