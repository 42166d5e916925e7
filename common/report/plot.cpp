#include "common/report/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "common/report/figures.hpp"
#include "common/system/compiler.hpp"
#include "common/text/format.hpp"

// Ticks and their labels are placed by percentages, and the data in an inner picture that stretches under strokes that
// do not. That is how a plot fits any width with no script.
namespace seedjudge::pages {
namespace {

constexpr int canvas = 1000;
constexpr std::size_t styles = 8;
/// Of the dots in one such cell of the canvas, one is drawn.
constexpr int cell_width = 10;
constexpr int cell_height = 20;
constexpr std::size_t many_dots = 300;

struct Spot {
  int x = 0;
  int y = 0;  ///< From the top.

  bool operator==(const Spot&) const = default;
};

Scale scale_of(const Axis& axis, const std::vector<Series>& all, double Point::*coordinate) {
  const bool logarithmic = axis.kind == Scale::Kind::logarithmic;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  Scale::Kind kind = axis.kind;
  const auto include = [&](double value) {
    if (!std::isfinite(value) || (logarithmic && value <= 0)) return;
    if (kind == Scale::Kind::whole && value != std::trunc(value)) kind = Scale::Kind::linear;
    least = std::min(least, value);
    most = std::max(most, value);
  };
  for (const double value : axis.includes) include(value);
  for (const Series& series : all)
    for (const Point& point : series.points) include(point.*coordinate);
  if (least > most) include(1);
  return {least, most, kind};
}

/// Large ticks count in thousands, millions and so on, where that makes them shorter.
std::string tick_label(const Axis& axis, const Scale& scale, double tick) {
  if (axis.label) return axis.label(tick);
  const std::vector<double>& ticks = scale.ticks();
  const double largest = axis.kind == Scale::Kind::logarithmic ? tick : std::max(-ticks.front(), ticks.back());
  const double step = axis.kind == Scale::Kind::logarithmic ? tick : ticks[1] - ticks[0];
  for (const auto& [unit, suffix] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}})
    if (tick != 0 && largest >= std::max(unit, 1e4) && step >= unit / 20) return figure(tick / unit, 12) + suffix;
  return figure(tick, 12);
}

std::string percent(double share) { return formatted("{}%", figure(std::round(share * 1e4) / 100)); }

Html level_line(double share, std::string style) {
  const std::string y = percent(1 - share);
  return element("line", {{"class", std::move(style)}, {"x2", "100%"}, {"y1", y}, {"y2", y}}, {});
}

Html grid(const Plot& plot, const Scale& across, const Scale& up) {
  Html html;
  for (const double tick : up.ticks()) {
    html += level_line(up.place(tick), "grid");
    html += element("text", {{"x", "-8"}, {"y", percent(1 - up.place(tick))}, {"dy", ".32em"}, {"text-anchor", "end"}},
                    tick_label(plot.y, up, tick));
  }
  std::vector<std::string> labels;
  labels.reserve(across.ticks().size());
  for (const double tick : across.ticks()) labels.push_back(tick_label(plot.x, across, tick));
  // A phone has room for about this many letters in a row.
  constexpr std::size_t room = 38;
  const std::size_t needed = labels.size() * (std::ranges::max(labels, {}, &std::string::size).size() + 1);
  const std::size_t every = divide_up(needed, room);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string x = percent(across.place(across.ticks()[i]));
    html += element("line", {{"x1", x}, {"x2", x}, {"y2", "100%"}}, {});
    if (i % every == 0)
      html += element("text", {{"x", x}, {"y", "100%"}, {"dy", "1.5em"}, {"text-anchor", "middle"}}, labels[i]);
  }
  if (plot.rule) html += level_line(up.place(*plot.rule), "rule");
  return html;
}

/// The points that are joined or dotted.
std::vector<Point> corners_of(const Series& series) {
  std::vector<Point> corners;
  for (const Point& point : series.points) {
    if (std::isnan(point.x) || std::isnan(point.y)) continue;
    if (series.mark == Mark::steps && !corners.empty()) corners.push_back({point.x, corners.back().y});
    if (series.mark == Mark::bars) {
      if (corners.empty()) corners.push_back({point.x - 1, 0});
      corners.push_back({point.x - 1, point.y});
    }
    corners.push_back(point);
  }
  if (series.mark == Mark::bars && !corners.empty()) corners.push_back({corners.back().x, 0});
  return corners;
}

std::string dot_path(const std::vector<Spot>& spots) {
  std::set<std::pair<int, int>> taken;
  std::string path;
  for (const Spot& spot : spots)
    if (taken.emplace(spot.x / cell_width, spot.y / cell_height).second) path += formatted("M{} {}h.1", spot.x, spot.y);
  return path;
}

/// In each column of the canvas it keeps the first, highest, lowest and last spot, which look the same as all.
std::string line_path(const std::vector<Spot>& spots) {
  std::vector<Spot> kept;
  for (auto first = spots.begin(); first != spots.end();) {
    const auto end = std::find_if(first, spots.end(), [&](const Spot& spot) { return spot.x != first->x; });
    const auto [top, bottom] = std::ranges::minmax_element(first, end, {}, &Spot::y);
    for (const auto spot : {first, std::min(top, bottom), std::max(top, bottom), end - 1})
      if (kept.empty() || kept.back() != *spot) kept.push_back(*spot);
    first = end;
  }
  std::string path;
  for (const Spot& spot : kept) path += formatted("{}{} {}", path.empty() ? 'M' : 'L', spot.x, spot.y);
  return path;
}

Html path_element(std::size_t style, Mark mark, std::string path, bool crowded = false) {
  const char* look = mark == Mark::dots ? "dots" : mark == Mark::bars ? "bars" : "lines";
  return element(
      "path", {{"class", formatted("{} s{}{}", look, style % styles, crowded ? " many" : "")}, {"d", std::move(path)}},
      {});
}

Html draw_series(const Series& series, const Scale& across, const Scale& up) {
  std::vector<Spot> spots;
  for (const Point& corner : corners_of(series))
    spots.push_back({static_cast<int>(std::lround(canvas * across.place(corner.x))),
                     static_cast<int>(std::lround(canvas * (1 - up.place(corner.y))))});
  // A line through one point would not show.
  if (series.mark == Mark::dots || spots.size() == 1)
    return path_element(series.style, Mark::dots, dot_path(spots), spots.size() > many_dots);
  return path_element(series.style, series.mark, line_path(spots));
}

Html caption_of(const std::string& title, const std::string& description) {
  return element("figcaption", element("strong", title) + styled("span", "note", description));
}

}  // namespace

Html swatch(std::size_t style, Mark mark) {
  const char* path = mark == Mark::dots ? "M12 5h.1" : mark == Mark::bars ? "M4 0H20V10H4Z" : "M0 5H24";
  return element("svg", {{"class", "swatch"}, {"viewBox", "0 0 24 10"}, {"aria-hidden", "true"}},
                 path_element(style, mark, path));
}

Html draw(const Heatmap& heatmap) {
  constexpr std::size_t shades = 10;
  const double most = heatmap.cells.empty() ? 0 : std::ranges::max(heatmap.cells);
  std::array<std::string, shades> paths;
  for (std::size_t i = 0; i < heatmap.cells.size(); ++i) {
    if (!(heatmap.cells[i] > 0)) continue;
    const auto shade = static_cast<std::size_t>(heatmap.cells[i] / most * shades);
    paths[std::min(shade, shades - 1)] += formatted("M{} {}h1v1h-1z", i % heatmap.size, i / heatmap.size);
  }
  Html cells = element("rect", {{"width", "100%"}, {"height", "100%"}}, {});
  for (std::size_t shade = 0; shade < shades; ++shade)
    cells += element("path", {{"d", paths[shade]}, {"fill-opacity", formatted("{}%", 100 * (shade + 1) / shades)}}, {});
  const auto label = [](const char* x, const char* y, const char* anchor, const std::string& text) {
    return element("text", {{"x", x}, {"y", y}, {"text-anchor", anchor}}, text);
  };
  const Html square = element("svg",
                              {{"x", "50"},
                               {"y", "20"},
                               {"width", "350"},
                               {"height", "350"},
                               {"viewBox", formatted("0 0 {0} {0}", heatmap.size)}},
                              cells);
  const Html picture =
      element("svg", {{"class", "heatmap"}, {"viewBox", "0 0 410 375"}, {"role", "img"}, {"aria-label", heatmap.title}},
              square + label("50", "14", "start", heatmap.first_label) + label("400", "14", "end", heatmap.last_label) +
                  label("44", "32", "end", heatmap.first_label) + label("44", "370", "end", heatmap.last_label));
  const std::string description = formatted("{} The strongest shade is {}.", heatmap.description, figure(most));
  return element("figure", caption_of(heatmap.title, description) + picture) + "\n";
}

Html draw(const Plot& plot) {
  const Scale across = scale_of(plot.x, plot.series, &Point::x);
  const Scale up = scale_of(plot.y, plot.series, &Point::y);
  Html data;
  Html legend;
  for (const Series& series : plot.series) {
    if (!series.points.empty()) data += draw_series(series, across, up);
    if (!series.name.empty()) legend += element("li", swatch(series.style, series.mark) + series.name);
  }
  const Html picture = element(
      "svg", {{"role", "img"}, {"aria-label", formatted("{}. {}", plot.title, plot.description)}},
      grid(plot, across, up) +
          element("svg", {{"viewBox", formatted("0 0 {} {}", canvas, canvas)}, {"preserveAspectRatio", "none"}}, data));
  const Html caption = caption_of(plot.title, plot.description);
  return element("figure", caption + styled("div", "axis y", plot.y.title) + styled("div", "frame", picture) +
                               styled("div", "axis x", plot.x.title) + styled("ul", "legend", legend)) +
         "\n";
}

}  // namespace seedjudge::pages
