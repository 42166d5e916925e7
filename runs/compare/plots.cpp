#include "runs/compare/plots.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/report/plot.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

using pages::Axis;
using pages::Html;
using pages::Mark;
using pages::Plot;
using pages::Scale;
using pages::styled;

/// There are eight looks for a series.
std::span<const std::size_t> plotted(const Comparison& comparison) {
  return std::span{comparison.order}.first(std::min<std::size_t>(comparison.order.size(), 8));
}

std::size_t style_of(const Comparison& comparison, std::size_t who) { return comparison.standings[who].rank - 1; }

Axis ratio_axis(std::string title) {
  return {std::move(title), Scale::Kind::logarithmic, {1}, [](double tick) { return pages::figure(tick, 8) + "×"; }};
}

Axis time_axis() { return {"Solver's time", Scale::Kind::logarithmic, {}, pages::duration_figure}; }

/// For each entrant, the share of instances that it solved with `cost(entrant, instance)` at most x.
template <class Cost>
Plot share_plot(const Comparison& comparison, std::string title, std::string description, Axis x, const Cost& cost) {
  Plot plot{std::move(title), std::move(description), std::move(x),
            Axis{.title = "Share of instances", .includes = {0, 100}, .label = [](double tick) {
                   return pages::figure(tick) + '%';
                 }}};
  for (const std::size_t who : plotted(comparison)) {
    std::vector<double> costs;
    for (std::size_t i = 0; i < comparison.instances(); ++i)
      if (comparison.entrants[who].results[i].valid()) costs.push_back(cost(who, i));
    std::ranges::sort(costs);
    pages::Series series{comparison.entrants[who].name, style_of(comparison, who), Mark::steps, {{-HUGE_VAL, 0}}};
    for (std::size_t i = 0; i < costs.size(); ++i)
      series.points.push_back(
          {costs[i], 100.0 * static_cast<double>(i + 1) / static_cast<double>(comparison.instances())});
    series.points.push_back({HUGE_VAL, series.points.back().y});
    plot.series.push_back(std::move(series));
  }
  return plot;
}

Plot profile_plot(const Comparison& comparison) {
  return share_plot(comparison, "Performance profile",
                    "How often each run comes this close to the best one. Higher is better; a failure never counts.",
                    comparison.ranking == Ranking::time ? ratio_axis("Time, as a multiple of the best")
                                                        : Axis{"Quality behind the best", Scale::Kind::whole, {0}},
                    [&](std::size_t who, std::size_t i) {
                      return comparison.difference_of(comparison.best_merits[i] - comparison.standings[who].merits[i]);
                    });
}

Plot time_plot(const Comparison& comparison) {
  if (comparison.ranking == Ranking::time)
    return share_plot(
        comparison, "Solved against time",
        "All valid answers are equally good here, so this shows how many come within each time.", time_axis(),
        [&](std::size_t who, std::size_t i) { return comparison.entrants[who].results[i].seconds.count(); });
  Plot plot{"Quality against time",
            formatted("A dot for each valid result. {} and to the left is better.",
                      comparison.better == Better::more ? "Up" : "Down"),
            time_axis(), Axis{"Quality", Scale::Kind::whole}};
  for (const std::size_t who : plotted(comparison)) {
    const ComparedRun& entrant = comparison.entrants[who];
    if (!entrant.timed) continue;
    pages::Series series{entrant.name, style_of(comparison, who), Mark::dots};
    for (const InstanceResult& result : entrant.results)
      if (result.valid()) series.points.push_back({result.seconds.count(), result.quality.number()});
    plot.series.push_back(std::move(series));
  }
  return plot;
}

/// Ratios are drawn as their logarithms to base 2, so that bars rise from 1 and halving looks like doubling.
Plot difference_plot(const Comparison& comparison, std::size_t one, std::size_t other) {
  const bool by_time = comparison.ranking == Ranking::time;
  const std::string& first = comparison.entrants[one].name;
  const std::string& second = comparison.entrants[other].name;
  std::vector<double> leads(comparison.instances());
  for (std::size_t i = 0; i < leads.size(); ++i)
    leads[i] = lead_of(comparison.standings[one].merits[i], comparison.standings[other].merits[i]);
  std::ranges::sort(leads);

  Plot plot{formatted("{} against {}", first, second),
            "A bar for each instance, from the first run's worst to its best.",
            Axis{"Instances, sorted", Scale::Kind::whole, {0, static_cast<double>(leads.size())}},
            Axis{formatted("{}{}", by_time ? "Speed-up of " : "Lead in quality of ", first), Scale::Kind::whole, {0}},
            {{first + " wins", style_of(comparison, one), Mark::bars},
             {second + " wins", style_of(comparison, other), Mark::bars}},
            0};
  if (by_time) {
    plot.y.kind = Scale::Kind::linear;
    plot.y.label = [](double tick) { return pages::figure(std::exp2(tick), 3) + "×"; };
  }
  constexpr std::size_t grey = 7;
  pages::Series first_fails{first + " fails (below)", grey, Mark::bars};
  pages::Series second_fails{second + " fails (above)", grey, Mark::bars};
  double largest = 0;
  for (std::size_t i = 0; i < leads.size(); ++i) {
    const double height = by_time ? leads[i] / std::log(2.0) : leads[i];
    const pages::Point point{static_cast<double>(i + 1), height};
    if (std::isinf(height)) {
      (height > 0 ? second_fails : first_fails).points.push_back(point);
    } else if (height != 0) {
      plot.series[height > 0 ? 0 : 1].points.push_back(point);
      largest = std::max(largest, std::abs(height));
    }
  }
  for (pages::Series* fails : {&first_fails, &second_fails}) {
    if (fails->points.empty()) continue;
    // Its bars reach the edge, which must then lie beyond every valid result.
    plot.y.includes.push_back(std::copysign(largest > 0 ? 1.1 * largest : 1, fails->points.front().y));
    plot.series.push_back(std::move(*fails));
  }
  return plot;
}

}  // namespace

Html comparison_plots(const Comparison& comparison) {
  Html html = draw(profile_plot(comparison));
  if (std::ranges::any_of(comparison.entrants, &ComparedRun::timed)) html += draw(time_plot(comparison));
  for (const std::size_t who : plotted(comparison).subspan(1))
    html += draw(difference_plot(comparison, comparison.leader(), who));
  return html;
}

Html ranking_plots(const Comparison& comparison) {
  return styled("div", "plots", draw(profile_plot(comparison)) + draw(difference_plot(comparison, 0, 1)));
}

}  // namespace seedjudge
