#include "verifier/census/search_cost.hpp"

#include <gtest/gtest.h>

namespace seedjudge::census {
namespace {

double graphs_below(const Graph& root, const Goal& goal) {
  double count = 1;
  if (root.vertices < goal.vertices)
    for (const Graph& child : children_of(root, goal)) count += graphs_below(child, goal);
  return count;
}

/// By a clock on which each graph takes a second.
double estimated_graphs(const Goal& goal, double budget) {
  return search_cost(goal, Seconds{budget}, [now = Seconds{}]() mutable { return now += Seconds{1}; }).count();
}

TEST(SearchCost, CountsEveryLevelAndIsCloseOnASample) {
  const Goal goal{11, 34, 55};
  const double graphs = graphs_below({.vertices = 1}, goal);

  EXPECT_EQ(estimated_graphs(goal, graphs), graphs);
  const double sampled = estimated_graphs(goal, 100);
  EXPECT_NE(sampled, graphs);
  EXPECT_NEAR(sampled, graphs, graphs / 4);
}

}  // namespace
}  // namespace seedjudge::census
