#include <algorithm>

#include "challenges/census/graphs/canonical.hpp"
#include "common/text/format.hpp"
#include "verifier/census/checking.hpp"
#include "verifier/census/rainbow.hpp"

namespace seedjudge::census {
namespace {

/// A self-check repeats the whole search up to this many vertices, which takes a few seconds at most.
constexpr int most_vertices_searched_in_full = 12;

/// The listed graphs by canonical form.
class ListedClasses {
 public:
  ListedClasses(const std::vector<ColouredGraph>& graphs, ThreadPool& threads) : entries_(graphs.size()) {
    constexpr std::size_t graphs_per_task = 256;
    threads.run_ranges(graphs.size(), graphs_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        const Canonical labelling = canonical(graphs[index].graph);
        entries_[index] = {labelling.form.edges, graphs[index].graph.edges, index, labelling.labellings};
      }
    });
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
      return std::tuple{entry.form, entry.edges, entry.index};
    });
  }

  [[nodiscard]] bool contains(const Graph& form) const {
    return std::ranges::binary_search(entries_, form.edges, {}, &Entry::form);
  }

  /// Checks that each class is listed once or, in a labelled list, once per labelling. A valid verdict holds the
  /// counts.
  [[nodiscard]] Verdict count(bool is_labelled) const {
    Word128 labelled = 0;
    std::size_t classes = 0;
    for (std::size_t begin = 0, end = 0; begin < entries_.size(); begin = end, ++classes) {
      const Entry& first = entries_[begin];
      for (end = begin + 1; end < entries_.size() && entries_[end].form == first.form; ++end)
        if (!is_labelled || entries_[end].edges == entries_[end - 1].edges)
          return {Rejection{"repeated_graph",
                            {count_fact("graph", entries_[end].index)},
                            formatted("graphs {} and {} are {}", entries_[end - 1].index, entries_[end].index,
                                      is_labelled ? "the same" : "isomorphic")}};
      if (is_labelled && end - begin != first.labellings)
        return {Rejection{"missing_labelling",
                          {count_fact("graph", first.index)},
                          formatted("graph {} has {} labellings, of which {} are listed", first.index, first.labellings,
                                    end - begin)}};
      labelled += first.labellings;
    }
    return {.metrics = {count_fact("labelled", labelled), count_fact("classes", classes)}};
  }

 private:
  struct Entry {
    Word128 form;
    Word128 edges;
    std::size_t index;
    std::uint64_t labellings;
  };
  std::vector<Entry> entries_;
};

/// Rejects a claimed maximum that is below the search's lower bound. This also limits the cost of repeating the search.
Fault check_claimed_maximum(const ClassSearch& search, const Goal& goal, const ClassList& list) {
  if (search.edges) return std::nullopt;
  if (list.graphs.empty()) {
    if (search.least_edges || !search.is_whole()) return std::nullopt;
    return Rejection{
        "missing_class", {}, formatted("no graph is listed, but one with {} edges is colourable", goal.least_edges)};
  }
  const int claimed = list.graphs.front().graph.edge_count();
  if (claimed >= goal.least_edges) return std::nullopt;
  return Rejection{"too_few_edges",
                   {count_fact("graph", 0)},
                   formatted("graph 0 has {} edges, but the search is for at least {}", claimed, goal.least_edges)};
}

Fault check_member(const ClassSearch& search, const Goal& goal, const ColouredGraph& member) {
  const Graph& graph = member.graph;
  if (graph.vertices != goal.vertices || graph.edge_count() != goal.least_edges)
    return Rejection{"wrong_size",
                     {},
                     formatted("has {} vertices and {} edges, not {} and {}", graph.vertices, graph.edge_count(),
                               goal.vertices, goal.least_edges)};
  if (!search.is_whole())
    if (const std::uint32_t unit = unit_of(graph); unit < search.first_unit || unit >= search.end_unit)
      return Rejection{"outside_shard", {}, formatted("is of unit {}, which is in another shard", unit)};
  return find_colouring_fault(graph, member.colours);
}

Fault find_missing_class(const std::vector<Graph>& roots, const Goal& goal, const ListedClasses& listed) {
  Fault fault;
  const auto is_listed = [&](const Graph& form) {
    if (!listed.contains(form) && is_colourable(form, form.vertices))
      fault = {
          "missing_class",
          {{"graph6", to_graph6(form)}},
          formatted("the graph {} with {} edges is colourable, and not listed", to_graph6(form), form.edge_count())};
    return !fault;
  };
  const auto fixed_goal = [&goal] { return goal; };
  for (const Graph& root : roots)
    if (!explore(root, fixed_goal, is_listed)) break;
  return fault;
}

/// Describes what a valid list claims about the graphs that it omits. A shard's claim covers only its own units.
std::string claim_of(const ClassSearch& search, const ClassList& list) {
  std::string claim = list.graphs.empty() ? formatted("no graph with {} edges is colourable", list.edges)
                      : search.edges      ? "no class is missing"
                                          : "no class is missing and none has more edges";
  if (search.is_whole()) return claim;
  return formatted("within only {} of the {} units, {}", search.end_unit - search.first_unit, unit_count, claim);
}

}  // namespace

Verdict verify_kind(const ClassSearch& search, const ClassList& list, const Seed& entropy, const Context& context) {
  Goal goal = search.goal();
  if (Fault fault = check_claimed_maximum(search, goal, list)) return {std::move(fault)};
  if (!search.edges && !list.graphs.empty()) goal.least_edges = list.graphs.front().graph.edge_count();
  if (Fault fault = first_fault(list.graphs.size(), "checking witnesses", context, [&](std::size_t index) {
        return located(check_member(search, goal, list.graphs[index]), index, list.graphs[index].graph, "");
      }))
    return {std::move(fault)};
  if (list.vertices != goal.vertices || list.edges != goal.least_edges) return refuse_other_instance();

  const ListedClasses listed{list.graphs, context.threads};
  Verdict verdict = listed.count(list.is_labelled);
  if (!verdict.valid()) return verdict;
  if (search.edges || !list.graphs.empty()) verdict.metrics.push_back(count_fact("edges", goal.least_edges));

  const auto roots = roots_by_unit(goal, context);
  const Sample sample{search.end_unit - search.first_unit, "units", goal.vertices <= most_vertices_searched_in_full,
                      entropy, context};
  Verdict searched = sample.check("searching again", [&](std::size_t unit) {
    return find_missing_class(roots[search.first_unit + unit], goal, listed);
  });
  if (!searched.valid()) return searched;
  return sample.acceptance(std::move(verdict.metrics), "the listed graphs are colourable and distinct",
                           claim_of(search, list));
}

}  // namespace seedjudge::census
