#include <algorithm>
#include <iostream>
#include <map>
#include <numeric>
#include <set>

#include "solvers/census/reference.hpp"
#include "tests/challenges/census/support.hpp"

// Valid solutions are damaged at random, and the verdict is compared with that of a checker written by brute force.
namespace seedjudge::census {
namespace {

bool is_rainbow(const Graph& graph, const Colouring& colours) {
  const int n = graph.vertices;
  const std::vector<Edge> edges = edges_of(graph);
  if (colours.size() != edges.size() || std::ranges::any_of(colours, [n](int one) { return one >= n; })) return false;
  unsigned bit[max_vertices][max_vertices] = {};
  for (std::size_t at = 0; at < edges.size(); ++at)
    bit[edges[at].u][edges[at].v] = bit[edges[at].v][edges[at].u] = 1U << colours[at];
  for (int a = 0; a < n; ++a)
    for (int b = 0; b < a; ++b)
      for (int c = 0; c < a && bit[a][b] != 0; ++c)
        for (int d = 0; d < b; ++d)
          if (bit[b][c] != 0 && bit[c][d] != 0 && bit[d][a] != 0 &&
              __builtin_popcount(bit[a][b] | bit[b][c] | bit[c][d] | bit[d][a]) < 4)
            return false;
  return true;
}

template <class Item>
Item& any_of(std::vector<Item>& items, Random& random) {
  return items[random.below(items.size())];
}

/// Some of these leave it right.
void damage(Colouring& colours, Random& random) {
  switch (random.below(5)) {
    case 0:
      return colours.pop_back();
    case 1:
      return colours.push_back(0);
    case 2:
      return std::swap(any_of(colours, random), any_of(colours, random));
    case 3:
      return std::fill(colours.begin(), colours.end(), 0);
    default:
      any_of(colours, random) = random.below(9);
  }
}

template <class Item>
void damage_list(std::vector<Item>& items, Random& random) {
  if (items.empty()) return;
  switch (random.below(4)) {
    case 0:
      return items.clear();
    case 1:
      return items.push_back(any_of(items, random));
    case 2:
      return std::swap(any_of(items, random), any_of(items, random));
    default:
      items.erase(items.begin() + random.below(items.size()));
  }
}

/// Expects the verifier to agree with `is_right` on many damaged copies of the solution.
template <class Kind, class Damage, class IsRight>
void compare_verdicts(const Instance& instance, int trials, const Damage& harm, const IsRight& is_right) {
  const auto valid = std::get<Kind>(solve(instance));
  Random random{7};
  int accepted = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Kind forged = valid;
    harm(forged, random);
    const Verdict verdict = judge(instance, forged);
    ASSERT_EQ(verdict.valid(), is_right(forged)) << "trial " << trial << ": " << code_of(verdict);
    if (!verdict.valid()) {
      ASSERT_TRUE(verdict.metrics.empty());
      ASSERT_EQ(std::ranges::count(verdict.evidence, "proved", &Fact::name), 0);
    }
    accepted += verdict.valid() ? 1 : 0;
  }
  std::cout << trials << " damaged solutions tried, " << accepted << " of them still right\n";
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, trials / 2);
}

TEST(CensusForgery, OfASweep) {
  for (const char* track : {"n=7,f=7,m=11,j=6", "n=7,f=7,m=11,j=6,witnesses=all"}) {
    const Instance instance = make(track);
    const auto& sweep = std::get<Sweep>(instance);
    std::vector<std::vector<std::uint64_t>> truth(sweep.chunk_count());
    for (std::uint64_t rank = 0; rank < sweep.ranks.count; ++rank)
      if (colour_plainly(sweep.family.graph_at(rank), 7)) truth[rank / 256].push_back(rank);

    const auto harm = [&](SweepResult& result, Random& random) {
      ChunkRecord& record = any_of(result.chunks, random);
      Witness& witness = any_of(record.witnesses, random);
      switch (random.below(9)) {
        case 0:
          record.tally.count += random.below(2) == 0 ? 1 : -1;
          break;
        case 1:
          record.tally.digest ^= std::uint64_t{1} << random.below(64);
          break;
        case 2:
          record = {};
          break;
        case 3:
          witness.rank += random.below(600) - 300;
          break;
        case 4:
          return damage_list(result.chunks, random);
        case 5:
          return damage_list(record.witnesses, random);
        case 6:  // Another true witness.
          witness.rank = any_of(any_of(truth, random), random);
          witness.colours = colour_plainly(sweep.family.graph_at(witness.rank), 7).value();
          break;
        case 7:  // One graph is left out, and the books balance.
          record.tally = {record.tally.count - 1, record.tally.digest - mix64(record.witnesses.back().rank)};
          if (record.witnesses.size() > 1) record.witnesses.pop_back();
          break;
        default:
          damage(witness.colours, random);
      }
    };
    compare_verdicts<SweepResult>(instance, 600, harm, [&](const SweepResult& result) {
      if (result.chunks.size() != truth.size()) return false;
      for (std::size_t chunk = 0; chunk < truth.size(); ++chunk) {
        const auto& [tally, witnesses] = result.chunks[chunk];
        std::uint64_t digest = 0;
        for (const std::uint64_t rank : truth[chunk]) digest += Random{rank}.next();
        if (tally.count != truth[chunk].size() || tally.digest != digest) return false;
        if (witnesses.size() != tally.count && (sweep.every_witness || witnesses.size() != 1)) return false;
        for (std::size_t at = 0; at < witnesses.size(); ++at)
          if (witnesses[at].rank != truth[chunk][at] ||
              !is_rainbow(sweep.family.graph_at(truth[chunk][at]), witnesses[at].colours))
            return false;
      }
      return true;
    });
  }
}

Word128 least_relabelling(const Graph& graph) {
  static std::map<Graph, Word128> found;
  if (found.contains(graph)) return found[graph];
  std::vector<int> label(graph.vertices);
  std::iota(label.begin(), label.end(), 0);
  const std::vector<Edge> edges = edges_of(graph);
  Word128 least = graph.edges;
  do {
    Graph image;
    for (const auto& [u, v] : edges) image.add({std::min(label[u], label[v]), std::max(label[u], label[v])});
    least = std::min(least, image.edges);
  } while (std::next_permutation(label.begin(), label.end()));
  return found[graph] = least;
}

TEST(CensusForgery, OfAClassList) {
  const auto harm = [](ClassList& list, Random& random) {
    ColouredGraph& member = any_of(list.graphs, random);
    const int kind = random.below(4);
    if (kind == 0) return damage_list(list.graphs, random);
    if (kind == 1) return damage(member.colours, random);
    member.graph = random_graph(list.vertices, list.edges - (kind == 2 ? 0 : 1), random);
    member.colours = colour_plainly(member.graph, list.vertices).value_or(member.colours);
    list.edges = list.graphs[0].graph.edge_count();
  };
  for (const auto& [track, edges, classes] : {std::tuple{"n=6,k=10", 10, 8U}, {"n=6", 11, 1U}})
    compare_verdicts<ClassList>(make(track), 300, harm, [k = edges, count = classes](const ClassList& list) {
      std::set<Word128> forms;
      for (const auto& [graph, colours] : list.graphs)
        if (graph.edge_count() != k || !is_rainbow(graph, colours) || !forms.insert(least_relabelling(graph)).second)
          return false;
      return forms.size() == count;
    });
}

TEST(CensusForgery, OfAnswers) {
  Random source{5};
  GraphList graphs(8);
  for (Graph& graph : graphs) graph = random_graph(7, 12, source);
  const auto harm = [](Answers& answers, Random& random) {
    Answer& answer = any_of(answers, random);
    const int kind = random.below(4);
    if (kind == 0) return damage_list(answers, random);
    if (kind == 1)
      answer.decision = {any_of(answers, random).decision.colouring};
    else if (answer.decision.colouring && kind == 2)
      answer.decision = {std::nullopt, edges_of(answer.graph)};
    else if (answer.decision.colouring)
      damage(*answer.decision.colouring, random);
    else
      answer.decision.clique.resize(random.below(8));
  };
  compare_verdicts<Answers>(graphs, 600, harm, [&](const Answers& answers) {
    return std::ranges::equal(graphs, answers, [](const Graph& graph, const Answer& answer) {
      const auto& [colouring, clique] = answer.decision;
      if (answer.graph != graph) return false;
      return colouring ? is_rainbow(graph, *colouring)
                       : !colour_plainly(graph, 7) && (clique.empty() || clique.size() == 8);
    });
  });
}

TEST(CensusForgery, AnswersOfAllZerosFail) {
  const Instance seeded = make("size=medium");
  const auto& sweep = std::get<Sweep>(seeded);

  EXPECT_EQ(code_of(judge(seeded, SweepResult{sweep, std::vector<ChunkRecord>(sweep.chunk_count())})), "wrong_count");
  EXPECT_EQ(code_of(judge(make("n=9,k=23"), ClassList{9, 23})), "missing_class");
  EXPECT_EQ(code_of(judge(make("n=13"), ClassList{13, 47})), "missing_class");
  EXPECT_EQ(code_of(judge(make("n=13"), ClassList{13, 0, {{{.vertices = 13}}}})), "too_few_edges");
  EXPECT_EQ(code_of(judge(make("n=9,least=20"), solve(make("n=9,k=22")))), "missing_class");
  EXPECT_EQ(code_of(judge(seeded, ClassList{})), "wrong_instance");
}

TEST(CensusAudit, APartOfASearchClaimsNothingOfTheRest) {
  const Instance part = ClassSearch{.vertices = 9, .end_unit = 1};

  EXPECT_EQ(track_of(part), "n=9,first_unit=0,units=1");
  EXPECT_TRUE(
      contains(fact<std::string>(judge(part, solve(part)).evidence, "proved"), "within only 1 of the 4096 units, no "));
}

TEST(CensusAudit, CatchesWrongChunksAsOftenAsItSays) {
  const Instance instance = make("n=7,k=4,method=sweep");
  auto result = std::get<SweepResult>(solve(instance));
  ASSERT_EQ(result.chunks.size(), 24);
  const Facts evidence = judge(instance, result, Recount::sample_of(6)).evidence;
  EXPECT_FALSE(fact<bool>(evidence, "complete"));
  EXPECT_DOUBLE_EQ(fact<double>(evidence, "detects_one_wrong"), 0.25);
  EXPECT_TRUE(fact<bool>(judge(instance, result).evidence, "complete"));

  ++result.chunks.back().tally.digest;
  int caught = 0;
  for (int draw = 0; draw < 400; ++draw) caught += judge(instance, result, Recount::sample_of(6), draw).valid() ? 0 : 1;
  EXPECT_NEAR(caught, 100, 30);
}

}  // namespace
}  // namespace seedjudge::census
