#include <algorithm>
#include <map>
#include <memory>

#include "challenges/hypergraph/challenge.hpp"
#include "common/report/document.hpp"
#include "common/report/figures.hpp"
#include "common/report/plot.hpp"
#include "common/text/format.hpp"

// What `seedjudge show` says of a partition. As in the files, parts count from 0, and edges and kinds of weight from 1.
namespace seedjudge::hypergraph {
namespace {

using report::Fields;
using report::Role;
using report::Table;

/// The number of rows in each table that is shown to people.
constexpr std::size_t rows_shown = 10;
/// The heat map has at most this many rows. With more parts, each row covers several.
constexpr std::size_t most_groups = 128;
/// Edges that touch more parts than this are left out of the pair costs. They have too many pairs, and say little about
/// any one.
constexpr std::size_t widest_paired_edge = 64;

/// Lists the parts that an edge touches, in ascending order. The result is valid until the next call.
class TouchedParts {
 public:
  TouchedParts(const Instance& instance, const Partition& part_of)
      : graph_{instance.graph}, part_of_{part_of}, is_touched_(instance.rules.parts) {}

  const std::vector<PartId>& of(EdgeId edge) {
    for (const PartId part : parts_) is_touched_[part] = false;
    parts_.clear();
    for (const NodeId node : graph_.pins[edge]) {
      if (!is_touched_[part_of_[node]]) parts_.push_back(part_of_[node]);
      is_touched_[part_of_[node]] = true;
    }
    std::ranges::sort(parts_);
    return parts_;
  }

 private:
  const Hypergraph& graph_;
  const Partition& part_of_;
  std::vector<bool> is_touched_;
  std::vector<PartId> parts_;
};

struct Load {
  PartId part = 0;
  WeightKind kind = 0;
  Weight weight = 0;
  WeightLimits limits;
  std::uint32_t nodes = 0;

  [[nodiscard]] double fullness() const {
    return static_cast<double>(weight) / static_cast<double>(std::max<Weight>(limits.most, 1));
  }
  [[nodiscard]] std::string_view fault() const {
    return nodes == 0 ? "empty" : weight > limits.most ? "too heavy" : weight < limits.least ? "too light" : "";
  }
};

/// By kind of weight, and then by part.
std::vector<Load> loads_of(const Instance& instance, const Partition& part_of) {
  const PartId parts = instance.rules.parts;
  std::vector<Load> loads;
  for (WeightKind kind = 0; kind < instance.graph.weight_kinds(); ++kind) {
    for (PartId part = 0; part < parts; ++part) loads.push_back({part, kind, 0, instance.rules.limits(part, kind)});
    for (NodeId node = 0; node < part_of.size(); ++node) {
      Load& load = loads[std::size_t{kind} * parts + part_of[node]];
      load.weight += instance.graph.node_weights_of(kind)[node];
      ++load.nodes;
    }
  }
  return loads;
}

pages::Html loads_plot(const std::vector<Load>& loads, WeightKind kinds) {
  pages::Plot plot{"The parts' loads",
                   "Each part's weight as a share of its upper limit. The line marks that limit.",
                   {"Part", pages::Scale::Kind::whole},
                   {"Load", pages::Scale::Kind::linear, {1}, pages::percent_figure},
                   {},
                   1};
  for (const Load& load : loads) {
    if (load.part == 0)
      plot.series.push_back({kinds > 1 ? formatted("weight {}", load.kind + 1) : "", load.kind, pages::Mark::dots});
    plot.series.back().points.push_back({static_cast<double>(load.part), load.fullness()});
  }
  return pages::draw(plot);
}

void explain_loads(const Instance& instance, const Partition& part_of, report::Document& document) {
  const WeightKind kinds = instance.graph.weight_kinds();
  const auto loads = std::make_shared<const std::vector<Load>>(loads_of(instance, part_of));
  const auto row_of = [kinds](const Load& load) -> Fields {
    return {{"part", load.part, "part"},
            {"kind", report::when(kinds > 1, load.kind + 1), "kind of weight"},
            {"nodes", load.nodes, "nodes"},
            {"weight", load.weight, "weight"},
            {"min_weight", load.limits.least},
            {"", report::when(load.limits.least > 0, load.limits.least), "at least"},
            {"max_weight", load.limits.most, "at most"},
            {"", load.fullness(), "load", pages::percent_figure},
            {"fault", report::unless_empty(load.fault()), "fault"}};
  };
  std::vector<Load> worst(std::min(loads->size(), rows_shown));
  std::ranges::partial_sort_copy(*loads, worst, [](const Load& one, const Load& other) {
    return std::tuple{one.fault().empty(), -one.fullness(), one.kind, one.part} <
           std::tuple{other.fault().empty(), -other.fullness(), other.kind, other.part};
  });
  const auto [lightest, fullest] = std::ranges::minmax(*loads, {}, &Load::fullness);
  const auto faults = std::ranges::count_if(*loads, [](const Load& load) { return !load.fault().empty(); });
  document.show(Role::heading, "The parts that break a limit or are fullest");
  document.show([=] { return loads_plot(*loads, kinds); });
  document.show(Table{worst.size(), [=](std::size_t index) { return row_of(worst[index]); }});
  document.show(Role::note, formatted("Loads run from {} to {} of the upper limit, and {} of {} break a limit.",
                                      pages::percent_figure(lightest.fullness()),
                                      pages::percent_figure(fullest.fullness()), faults, loads->size()));
  document.add("parts", {loads->size(), [=](std::size_t index) { return row_of((*loads)[index]); }});
}

/// Where the objective's cost comes from.
struct CostSources {
  std::vector<std::pair<Weight, EdgeId>> cut_edges;  ///< The cost and the id of each cut edge.
  std::vector<Weight> by_parts_touched;
  /// An edge's cost is divided equally among the pairs of parts that it touches.
  std::map<std::pair<PartId, PartId>, double> by_pair;
  Weight total = 0;
};

CostSources cost_sources_of(const Instance& instance, TouchedParts& touched) {
  constexpr std::size_t most_pairs = 1 << 22;
  CostSources sources;
  for (EdgeId edge = 0; edge < instance.graph.edge_count(); ++edge) {
    const std::vector<PartId>& parts = touched.of(edge);
    const auto count = static_cast<Weight>(parts.size());
    const Weight cost = instance.graph.edge_weights[edge] *
                        (instance.rules.objective == Objective::km1 ? count - 1 : std::min<Weight>(count - 1, 1));
    if (cost == 0) continue;
    sources.total += cost;
    sources.cut_edges.emplace_back(cost, edge);
    sources.by_parts_touched.resize(std::max(sources.by_parts_touched.size(), parts.size() + 1));
    sources.by_parts_touched[parts.size()] += cost;
    if (parts.size() > widest_paired_edge || sources.by_pair.size() > most_pairs) continue;
    const double each = 2 * static_cast<double>(cost) / static_cast<double>(count * (count - 1));
    for (std::size_t i = 0; i < parts.size(); ++i)
      for (std::size_t j = i + 1; j < parts.size(); ++j) sources.by_pair[{parts[i], parts[j]}] += each;
  }
  return sources;
}

std::string first_parts_text(const std::vector<PartId>& parts) {
  constexpr std::size_t most_named = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(parts.size(), most_named); ++i) text += formatted("{} ", parts[i]);
  return parts.size() > most_named ? text + "..." : std::string{trim(text)};
}

void explain_edges(const Instance& instance, TouchedParts& touched, CostSources& sources, report::Document& document) {
  auto& edges = sources.cut_edges;
  const auto shown = static_cast<std::ptrdiff_t>(std::min(edges.size(), rows_shown));
  std::ranges::partial_sort(edges, edges.begin() + shown, {}, [](const auto& edge) {
    return std::pair{-edge.first, edge.second};
  });
  std::vector<Fields> rows;
  for (const auto& [cost, edge] : std::span{edges}.first(shown)) {
    const std::vector<PartId>& parts = touched.of(edge);
    std::vector<std::string> names(parts.size());
    std::ranges::transform(parts, names.begin(), [](PartId part) { return std::to_string(part); });
    rows.push_back({{"edge", edge + 1, "edge"},
                    {"cost", cost, "cost"},
                    {"weight", instance.graph.edge_weights[edge], "weight"},
                    {"pins", instance.graph.pins[edge].size(), "pins"},
                    {"parts_touched", parts.size(), "parts"},
                    {"parts", std::move(names)},
                    {"", first_parts_text(parts), "which"}});
  }
  const Table table = Table::of(std::move(rows));
  document.add("costliest_edges", table);
  document.show(Role::heading, "The costliest edges");
  document.show(table);
  document.show(Role::note, formatted("{} of {} edges are cut, at a cost of {} in all.", edges.size(),
                                      instance.graph.edge_count(), sources.total));
  if (edges.empty()) return;
  pages::Series bars{.mark = pages::Mark::bars};
  // A bar's right side is at its x, so adding 0.5 centres it on its number.
  for (std::size_t parts = 2; parts < sources.by_parts_touched.size(); ++parts)
    bars.points.push_back({static_cast<double>(parts) + 0.5, static_cast<double>(sources.by_parts_touched[parts])});
  document.show([bars] {
    return pages::draw(pages::Plot{"Where the cost lies",
                                   "The cost of all the edges that touch so many parts.",
                                   {"Parts that an edge touches", pages::Scale::Kind::whole},
                                   {"Cost", pages::Scale::Kind::whole, {0}},
                                   {bars}});
  });
}

void explain_pairs(PartId parts, const CostSources& sources, report::Document& document) {
  std::vector<std::pair<std::pair<PartId, PartId>, double>> costliest(std::min(sources.by_pair.size(), rows_shown));
  std::ranges::partial_sort_copy(sources.by_pair, costliest, [](const auto& one, const auto& other) {
    return std::pair{-one.second, one.first} < std::pair{-other.second, other.first};
  });
  std::vector<Fields> rows;
  rows.reserve(costliest.size());
  for (const auto& [pair, cost] : costliest)
    rows.push_back({{"first", pair.first, "part"},
                    {"second", pair.second, "and part"},
                    {"cost", cost, "cost", pages::plain_figure},
                    {"", cost / static_cast<double>(sources.total), "of all", pages::percent_figure}});
  const Table table = Table::of(std::move(rows));
  document.add("costliest_pairs", table);
  if (table.size == 0) return;
  document.show(Role::heading, "The parts that share the most");
  document.show(table);
  document.show(Role::note, "An edge's cost is divided equally among the pairs of parts that it touches.");

  const std::size_t groups = std::min<std::size_t>(parts, most_groups);
  pages::Heatmap heatmap{"Which parts share edges",
                         groups < parts ? "A cell is the cost between two groups of parts."
                                        : "A cell is the cost between the part of its row and that of its column.",
                         groups,
                         std::vector<double>(groups * groups),
                         "0",
                         std::to_string(parts - 1)};
  for (const auto& [pair, cost] : sources.by_pair) {
    const std::size_t row = pair.first * groups / parts;
    const std::size_t column = pair.second * groups / parts;
    heatmap.cells[row * groups + column] += cost;
    if (row != column) heatmap.cells[column * groups + row] += cost;
  }
  document.show([heatmap] { return pages::draw(heatmap); });
}

}  // namespace

void Partitioning::explain(const Instance& instance, const Solution& solution, report::Document& document) {
  const PartId parts = instance.rules.parts;
  // A solution with the wrong length or an unknown part cannot be analysed, and the verdict already says why.
  if (solution.size() != instance.graph.node_count() ||
      std::ranges::any_of(solution, [&](PartId part) { return part >= parts; }))
    return;
  explain_loads(instance, solution, document);
  TouchedParts touched{instance, solution};
  CostSources sources = cost_sources_of(instance, touched);
  explain_edges(instance, touched, sources, document);
  explain_pairs(parts, sources, document);
}

}  // namespace seedjudge::hypergraph
