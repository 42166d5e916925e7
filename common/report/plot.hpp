#pragma once

#include <functional>
#include <optional>

#include "common/report/html.hpp"
#include "common/report/scale.hpp"

namespace seedjudge::pages {

struct Axis {
  std::string title;
  Scale::Kind kind = Scale::Kind::linear;
  std::vector<double> includes;              ///< Values to show besides the data's, such as 0.
  std::function<std::string(double)> label;  ///< Of a tick, in eight letters or so. By default, the number.
};

enum class Mark {
  line,
  steps,  ///< Each value holds until the next point.
  dots,
  bars,  ///< From 0, touching, each over the unit that ends at its x.
};

/// An infinite coordinate is drawn at the edge, and a point with a NaN is left out.
struct Point {
  double x = 0;
  double y = 0;
};

struct Series {
  std::string name;       ///< For the legend. A series without a name is not in it.
  std::size_t style = 0;  ///< Picks colour, dashes and shape. They repeat after eight.
  Mark mark = Mark::line;
  std::vector<Point> points;  ///< By rising x, unless they are dots.
};

struct Plot {
  std::string title;
  std::string description;  ///< How to read it. It is shown, and stands for the picture in a screen reader.
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::optional<double> rule;  ///< A height to mark with a line.
};

/// A figure with inline SVG that fits any width while its text keeps its size. Points that would fall on each other
/// are drawn once, so a series takes under 60 kB however long it is.
Html draw(const Plot& plot);

/// A square table of numbers that are not negative, drawn as shaded cells.
struct Heatmap {
  std::string title;
  std::string description;
  std::size_t size = 0;       ///< The number of rows, and of columns.
  std::vector<double> cells;  ///< Row by row.
  std::string first_label;    ///< Of the first row and column.
  std::string last_label;
};

Html draw(const Heatmap& heatmap);

/// A sample of a series' look, to go before its name.
Html swatch(std::size_t style, Mark mark);

}  // namespace seedjudge::pages
