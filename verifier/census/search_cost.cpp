#include "verifier/census/search_cost.hpp"

#include <map>
#include <utility>

#include "challenges/census/search/decide.hpp"
#include "common/random.hpp"

namespace seedjudge::census {
namespace {

struct WeightedSample {
  Graph graph;
  double weight = 1;  ///< The number of graphs in the tree that this sample represents.
};

}  // namespace

Seconds search_cost(const Goal& goal, Seconds budget, const std::function<Seconds()>& clock) {
  Random random{0};
  Seconds cost{};
  std::map<int, std::vector<WeightedSample>> by_edges{{0, {{.graph = {.vertices = 1}}}}};
  while (!by_edges.empty())
    for (auto& [edges, parents] : std::exchange(by_edges, {})) {
      random.shuffle(std::span{parents});
      std::vector<WeightedSample> children;
      Seconds spent{};
      std::size_t tried = 0;
      const Seconds start = clock();
      for (Seconds now = start; tried < parents.size() && now - start < budget; ++tried) {
        const auto& [graph, weight] = parents[tried];
        if (graph.vertices == goal.vertices)
          is_colourable(graph, goal.vertices);
        else
          for (const Graph& child : children_of(graph, goal)) children.push_back({child, weight});
        const Seconds before = std::exchange(now, clock());
        spent += weight * (now - before);
      }
      const double scale = static_cast<double>(parents.size()) / static_cast<double>(tried);
      cost += scale * spent;
      for (const auto& [child, weight] : children) by_edges[child.edge_count()].push_back({child, scale * weight});
    }
  return cost;
}

}  // namespace seedjudge::census
