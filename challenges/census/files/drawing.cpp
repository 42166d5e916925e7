#include "challenges/census/files/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <tuple>

#include "common/system/compiler.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

constexpr std::size_t most_panels = 4;
constexpr int panel_width = 560;
constexpr int panel_height = 600;
constexpr int footer_height = 30;
/// Dark enough for white numerals.
constexpr std::array<std::string_view, max_vertices> hues{
    "#d7263d", "#1b6ac9", "#1e8e3e", "#d96c00", "#8e3bc2", "#00929f", "#d6349c", "#7d8a00",
    "#7a4a21", "#16226e", "#6b7280", "#7d1128", "#0b5345", "#b08900", "#7470f0", "#111111"};

struct Point {
  double x;
  double y;

  [[nodiscard]] double distance_to(Point other) const { return std::hypot(x - other.x, y - other.y); }
  [[nodiscard]] Point towards(Point other, double share) const {
    return {std::lerp(x, other.x, share), std::lerp(y, other.y, share)};
  }
  [[nodiscard]] std::string attributes(std::string_view x_name, std::string_view y_name) const {
    return formatted(R"( {}="{}" {}="{}")", x_name, std::lround(x), y_name, std::lround(y));
  }
};

struct Segment {
  Point from;
  Point to;

  /// Measures to the infinite line, which is accurate enough for chords of a circle.
  [[nodiscard]] double distance_to(Point point) const {
    return std::abs((to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)) / from.distance_to(to);
  }
};

Point place_of(int vertex, int vertices) {
  constexpr double radius = 240;
  const double angle = 2 * std::numbers::pi * vertex / vertices;
  return {panel_width / 2.0 + radius * std::sin(angle), panel_height - panel_width / 2.0 - radius * std::cos(angle)};
}

std::string text_at(Point point, int size, std::string_view fill, const std::string& text) {
  return formatted("<text{} font-size=\"{}\" fill=\"{}\">{}</text>\n",
                   Point{point.x, point.y + 0.35 * size}.attributes("x", "y"), size, fill, text);
}

std::string disc(Point centre, int radius, std::string_view paint) {
  return formatted("<circle{} r=\"{}\" {}/>", centre.attributes("cx", "cy"), radius, paint);
}

/// Finds the point on an edge that is furthest from other edges and labels, so that its label is unambiguous.
Point label_spot(const Segment& edge, std::span<const Segment> edges, std::span<const Point> labels) {
  constexpr int middle = 50;  // In hundredths of the edge.
  constexpr int reach = 35;
  constexpr double ample_room = 30;
  constexpr double label_clearance = 14;
  Point best = edge.from;
  double best_room = -1;
  for (int step = middle - reach; step <= middle + reach; ++step) {
    const Point spot = edge.from.towards(edge.to, step / 100.0);
    double room = ample_room - std::abs(step - middle) / 10.0;  // Prefer the middle if room is ample.
    for (const Segment& other : edges)
      if (&other != &edge) room = std::min(room, other.distance_to(spot));
    for (const Point label : labels) room = std::min(room, std::max(0.0, label.distance_to(spot) - label_clearance));
    if (room > best_room) std::tie(best, best_room) = std::pair{spot, room};
  }
  return best;
}

std::string draw_panel(const ColouredGraph& witness) {
  const int n = witness.graph.vertices;
  std::vector<Segment> edges;
  std::ranges::transform(edges_of(witness.graph), std::back_inserter(edges), [n](Edge edge) {
    return Segment{place_of(edge.u, n), place_of(edge.v, n)};
  });
  // graph6 uses the characters from ? to ~, none of which needs escaping here.
  std::string lines = text_at({panel_width / 2.0, 24}, 17, "#111",
                              formatted("{} vertices, {} edges: {}", n, edges.size(), to_graph6(witness.graph)));
  std::string marks;
  std::vector<Point> labels;
  for (std::size_t index = 0; index < edges.size(); ++index) {
    const Segment& edge = edges[index];
    const std::string_view hue = hues.at(witness.colours.at(index));
    lines += formatted("<line{}{} stroke=\"{}\" stroke-width=\"2.5\"/>\n", edge.from.attributes("x1", "y1"),
                       edge.to.attributes("x2", "y2"), hue);
    labels.push_back(label_spot(edge, edges, labels));
    marks += disc(labels.back(), 9, formatted("fill=\"{}\"", hue));
    marks += text_at(labels.back(), 11, "#fff", std::to_string(witness.colours[index]));
  }
  for (int vertex = 0; vertex < n; ++vertex) {
    marks += disc(place_of(vertex, n), 16, R"(fill="#fff" stroke="#111" stroke-width="2")");
    marks += text_at(place_of(vertex, n), 16, "#111", std::to_string(vertex));
  }
  return lines + marks;
}

}  // namespace

std::string draw_witnesses(std::span<const ColouredGraph> witnesses) {
  const std::size_t panels = std::min(witnesses.size(), most_panels);
  const std::size_t width = (panels > 1 ? 2 : 1) * panel_width;
  const std::size_t height = divide_up(panels, 2) * panel_height + footer_height;
  std::string caption = "Every 4-cycle shows four colours.";
  if (panels < witnesses.size())
    caption += formatted(" These are the first {} of {} witnesses.", panels, witnesses.size());
  if (panels == 0) caption = "The solution has no witness to draw.";

  std::string svg =
      concat(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", width, "\" height=\"", height, "\" viewBox=\"0 0 ",
             width, ' ', height, R"(" font-family="sans-serif" text-anchor="middle" role="img">)", "\n<title>", caption,
             "</title>\n", R"(<rect width="100%" height="100%" fill="#fff"/>)", '\n');
  for (std::size_t panel = 0; panel < panels; ++panel)
    svg += formatted("<g transform=\"translate({} {})\">\n{}</g>\n", panel % 2 * panel_width, panel / 2 * panel_height,
                     draw_panel(witnesses[panel]));
  const Point footer{static_cast<double>(width) / 2, static_cast<double>(height) - footer_height / 2.0};
  return formatted("{}{}</svg>\n", svg, text_at(footer, 14, "#444", caption));
}

}  // namespace seedjudge::census
