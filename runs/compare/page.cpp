#include "runs/compare/page.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/report/plot.hpp"
#include "common/text/format.hpp"
#include "runs/compare/wording.hpp"

namespace seedjudge {
namespace {

using pages::Axis;
using pages::element;
using pages::Html;
using pages::Mark;
using pages::Plot;
using pages::Scale;
using pages::styled;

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
  for (std::size_t who = 0; who < comparison.entrants.size(); ++who) {
    std::vector<double> costs;
    for (std::size_t i = 0; i < comparison.instances(); ++i)
      if (comparison.entrants[who].results[i].valid()) costs.push_back(cost(who, i));
    std::ranges::sort(costs);
    pages::Series series{comparison.entrants[who].name, who, Mark::steps, {{-HUGE_VAL, 0}}};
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
                                                        : Axis{"Quality below the best", Scale::Kind::whole, {0}},
                    [&](std::size_t who, std::size_t i) {
                      return comparison.difference_of(comparison.best_scores[i] - comparison.standings[who].scores[i]);
                    });
}

Plot time_plot(const Comparison& comparison) {
  if (comparison.ranking == Ranking::time)
    return share_plot(
        comparison, "Solved against time",
        "All valid answers are equally good here, so this shows how many come within each time.", time_axis(),
        [&](std::size_t who, std::size_t i) { return comparison.entrants[who].results[i].seconds.count(); });
  Plot plot{"Quality against time", "A dot for each valid result. Up and to the left is better.", time_axis(),
            Axis{"Quality", Scale::Kind::whole}};
  for (const Entrant& entrant : comparison.entrants) {
    pages::Series series{entrant.name, plot.series.size(), Mark::dots};
    for (const InstanceResult& result : entrant.results)
      if (result.valid()) series.points.push_back({result.seconds.count(), static_cast<double>(result.quality)});
    plot.series.push_back(std::move(series));
  }
  return plot;
}

/// Ratios are drawn as their logarithms to base 2, so that bars rise from 1 and halving looks like doubling.
Plot difference_plot(const Comparison& comparison, const Pairing& pairing) {
  const bool by_time = comparison.ranking == Ranking::time;
  const std::string& first = comparison.entrants[pairing.first].name;
  const std::string& second = comparison.entrants[pairing.second].name;
  std::vector<double> leads(comparison.instances());
  for (std::size_t i = 0; i < leads.size(); ++i)
    leads[i] = lead_of(comparison.standings[pairing.first].scores[i], comparison.standings[pairing.second].scores[i]);
  std::ranges::sort(leads);

  Plot plot{formatted("{} against {}", first, second),
            "A bar for each instance, from the first run's worst to its best.",
            Axis{"Instances, sorted", Scale::Kind::whole, {0, static_cast<double>(leads.size())}},
            Axis{formatted("{}{}", by_time ? "Speed-up of " : "Lead in quality of ", first), Scale::Kind::whole, {0}},
            {{first + " wins", pairing.first, Mark::bars}, {second + " wins", pairing.second, Mark::bars}},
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

Html html_table(const TextTable& text, bool with_swatches) {
  std::vector<pages::Column> columns;
  columns.reserve(text.headings.size());
  for (const std::string& heading : text.headings) columns.push_back({heading, columns.size() >= text.text_columns});
  std::vector<std::vector<Html>> rows;
  for (const std::vector<std::string>& row : text.rows) {
    rows.emplace_back(row.begin(), row.end());
    if (with_swatches) rows.back().front() = pages::swatch(rows.size() - 1, Mark::line) + row.front();
  }
  Html notes;
  for (const std::string& note : text.notes) notes += note + ' ';
  return pages::table(columns, rows) + (text.notes.empty() ? Html{} : styled("p", "note", notes));
}

TextTable terms_table(const Comparison& comparison) {
  TextTable table{{"run", "solver", "instances", "time limit", "machine"}, 5};
  for (const Entrant& entrant : comparison.entrants) {
    std::string machine;
    for (const auto* models : {&entrant.processors, &entrant.gpus})
      for (const std::string& model : *models) machine += formatted("{}{}", machine.empty() ? "" : "; ", model);
    table.rows.push_back({entrant.name, entrant.solver, entrant.instances,
                          entrant.time_limit ? pages::duration_figure(entrant.time_limit->count()) : "none", machine});
  }
  return table;
}

}  // namespace

Html comparison_section(const Comparison& comparison) {
  Html html = styled("p", "verdict", verdict_sentence(comparison));
  for (const std::string& warning : comparison.warnings) html += styled("p", "warning", warning);
  html += element("h2", "Results") + html_table(standings_table(comparison), /*with_swatches=*/true);
  html += styled("div", "plots", draw(profile_plot(comparison)) + draw(time_plot(comparison)));

  html += element("h2", "Head to head");
  const std::size_t focus = comparison.winner.value_or(0);
  Html sentences;
  Html differences;
  for (const Pairing& pairing : comparison.pairings) {
    sentences += element("li", pairing_sentence(comparison, pairing));
    if (pairing.first == focus || pairing.second == focus) differences += draw(difference_plot(comparison, pairing));
  }
  if (comparison.pairings.size() > 1) html += element("ul", sentences);
  return html + html_table(pairings_table(comparison), /*with_swatches=*/false) + styled("div", "plots", differences);
}

Html ranking_plots(const Comparison& comparison) {
  return styled("div", "plots",
                draw(profile_plot(comparison)) + draw(difference_plot(comparison, comparison.pairings.front())));
}

std::string comparison_page(const Comparison& comparison) {
  const std::vector<Entrant>& entrants = comparison.entrants;
  const std::string title = entrants.size() == 2 ? formatted("{} against {}", entrants[0].name, entrants[1].name)
                                                 : formatted("{} runs compared", entrants.size());
  const Html footer = element("footer", "Made by " + element("code", "seedjudge compare") +
                                            " from what the runs recorded; " + element("code", "seedjudge audit") +
                                            " verifies their solutions again. Times are by the judge's clock.");
  return pages::page(title, element("main", element("h1", title) + styled("p", "lead", scope_phrase(comparison)) +
                                                comparison_section(comparison) + element("h2", "The runs") +
                                                html_table(terms_table(comparison), /*with_swatches=*/true)) +
                                footer);
}

}  // namespace seedjudge
