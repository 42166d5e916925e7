#include "challenges/census/graphs/canonical.hpp"
#include "solvers/census/reference.hpp"
#include "tests/challenges/census/support.hpp"
#include "tests/support/sanitizers.hpp"
#include "verifier/census/rainbow.hpp"

namespace seedjudge::census {
namespace {

/// Checks whichever certificate the decision has.
void expect_certified(const Graph& graph, const Decision& decision) {
  if (decision.colouring) {
    EXPECT_FALSE(find_colouring_fault(graph, *decision.colouring)) << to_graph6(graph);
  } else if (!decision.clique.empty()) {
    EXPECT_FALSE(find_clique_fault(graph, decision.clique)) << to_graph6(graph);
  }
}

TEST(CensusDecision, AgreesWithPlainBacktrackingAroundTheThreshold) {
  SKIP_UNDER_SANITIZERS(test::too_slow);
  Random random{1};
  int colourable = 0;
  int without_clique = 0;
  for (const auto& [vertices, edges] : {std::pair{6, 10}, {8, 16}, {9, 20}, {10, 24}, {11, 28}})
    for (int trial = 0; trial < 3000; ++trial) {
      const Graph graph = random_graph(vertices, edges, random);
      const bool expected = colour_plainly(graph, vertices).has_value();
      const Decision decision = decide(graph, vertices);
      ASSERT_EQ(decision.colouring.has_value(), expected) << to_graph6(graph);
      ASSERT_EQ(is_colourable(graph, vertices), expected) << to_graph6(graph);
      ASSERT_FALSE(expected &&
                   (is_refuted_by(Bound::clique, graph, vertices) || is_refuted_by(Bound::weights, graph, vertices)));
      expect_certified(graph, decision);
      colourable += expected ? 1 : 0;
      without_clique += !expected && decision.clique.empty() ? 1 : 0;
    }
  EXPECT_GT(colourable, 3000);
  EXPECT_GT(without_clique, 10);
}

// Here cliques are of little use, and the weights do the work.
TEST(CensusDecision, AgreesWithPlainBacktrackingNextToTheDensestGraphs) {
  const Solution densest = solve(make("n=11"));
  Random random{2};
  int by_weights = 0;
  for (const ColouredGraph& member : std::get<ClassList>(densest).graphs)
    for (int trial = 0; trial < 8; ++trial) {
      Graph graph = member.graph;
      graph.edges ^= only<Word128>(edges_of(graph)[random.below(34)].bit());
      graph.add(pairs_by_index(11)[random.below(55)]);
      const bool expected = colour_plainly(graph, 11).has_value();
      ASSERT_EQ(decide(graph, 11).colouring.has_value(), expected) << to_graph6(graph);
      const bool is_refuted = is_refuted_by(Bound::weights, graph, 11);
      ASSERT_FALSE(expected && is_refuted) << to_graph6(graph);
      by_weights += is_refuted && !is_refuted_by(Bound::clique, graph, 11) ? 1 : 0;
    }
  EXPECT_GT(by_weights, 50);
}

TEST(CensusDecision, CertifiesGraphsOfSixteenVerticesAndMoreThan64Edges) {
  Random random{3};
  for (const int edges : {0, 45, 50, 65, 80, 120})
    for (int trial = 0; trial < 10; ++trial) {
      const Graph graph = random_graph(16, edges, random);
      const Decision decision = decide(graph, 16);
      EXPECT_EQ(is_colourable(graph, 16), decision.colouring.has_value());
      EXPECT_TRUE(edges < 80 || decision.clique.size() == 17);
      expect_certified(graph, decision);
    }
}

TEST(CensusRainbow, AcceptsTheKnownWitnesses) {
  for (const auto& witness : known()["witnesses"]) {
    const Graph graph = from_graph6(witness["graph6"].get<std::string>());
    EXPECT_EQ(graph.edge_count(), witness["k"]);
    EXPECT_EQ(to_graph6(graph), witness["graph6"].get<std::string>());
    EXPECT_FALSE(find_colouring_fault(graph, witness["colours"].get<Colouring>()));
  }
}

TEST(CensusRainbow, NamesTheCycleWhoseOppositeEdgesMatch) {
  const Graph square = from_graph6("Cl");  // 01, 03, 12, 23

  EXPECT_EQ(find_colouring_fault(square, Colouring{0, 1, 2, 0})->message,
            "gives the 4-cycle 0-1-2-3 the colours 0, 2, 0, 1; all four must differ");
  EXPECT_EQ(find_colouring_fault(square, Colouring{0, 1, 2, 4})->code, "colour_out_of_range");
  EXPECT_EQ(find_colouring_fault(square, Colouring{0, 1, 2})->code, "wrong_length");
}

TEST(CensusRainbow, RefusesFalseCliques) {
  const Graph diamond = from_graph6("C^");  // The chord 2-3 is on no 4-cycle.
  const Graph complete = from_graph6("C~");

  EXPECT_FALSE(find_clique_fault(complete, edges_of(diamond)));
  EXPECT_TRUE(contains(find_clique_fault(diamond, edges_of(diamond))->message, "0-2 and 2-3, which share no 4-cycle"));
  EXPECT_TRUE(contains(find_clique_fault(diamond, edges_of(complete))->message, "0-1, which is not an edge"));
  EXPECT_TRUE(contains(find_clique_fault(complete, std::vector<Edge>(5, {0, 1}))->message, "twice"));
  EXPECT_TRUE(contains(find_clique_fault(complete, edges_of(from_graph6("Cl")))->message, "has 4 edges"));
}

TEST(CensusRanks, AreColexOverLexicographicEdges) {
  const Family family = Family::whole(4, 3);
  const std::vector<Edge> bits_1_2_5{{0, 2}, {0, 3}, {2, 3}};

  EXPECT_EQ(edges_of(family.graph_at(12)), bits_1_2_5);
  for (std::uint64_t rank = 0; rank < 20; ++rank) EXPECT_EQ(family.rank_of(family.graph_at(rank)), rank);
  EXPECT_FALSE(family.rank_of(from_graph6("Cl")));
}

TEST(CensusCanonical, CountsLabellingsUnderTheLargestGroups) {
  EXPECT_EQ(canonical({.vertices = 16}).labellings, 1);
  EXPECT_EQ(canonical({.vertices = 16, .edges = 1}).labellings, 120);
  EXPECT_EQ(canonical(from_graph6("IheA@GUAo")).labellings, 3628800 / 120);  // Petersen's graph
}

}  // namespace
}  // namespace seedjudge::census
