#include "tests/verifier/brute_force.hpp"
#include "tests/verifier/trials.hpp"

namespace seedjudge::test {
namespace {

using namespace hypergraph;

struct Planted {
  Instance instance;
  Partition partition;
};

/// A random hypergraph and partition, with rules that the partition only just meets.
Planted planted_partition(Random& random) {
  const PartId parts = 1 + random.below(4);
  const NodeId nodes = parts + random.below(8);
  Partition partition(nodes);
  for (NodeId node = 0; node < nodes; ++node) partition[node] = node < parts ? node : random.below(parts);
  random.shuffle(std::span{partition});

  IdLists pins;
  std::vector<Weight> edge_weights(random.below(7));
  for (Weight& weight : edge_weights) {
    weight = Weight{random.below(4)} << (20 * random.below(3));
    const unsigned members = 1 + random.below((1U << nodes) - 1);
    for (NodeId node = 0; node < nodes; ++node)
      if ((members >> node & 1) != 0) pins.ids.push_back(node);
    pins.end_list();
  }

  const Weight unit = Weight{1} << (31 * random.below(2));
  std::vector<Weight> node_weights(nodes);
  std::vector<Weight> loads(parts);
  std::vector<PartId> fixed(nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    loads[partition[node]] += node_weights[node] = unit * random.below(4);
    fixed[node] = random.below(12) == 0 ? partition[node] : free_node;
  }
  const Rules rules{parts, std::ranges::min(loads) * random.below(2), std::ranges::max(loads) + random.below(2),
                    static_cast<Objective>(random.below(2)), fixed};
  return {{Hypergraph::weighted(pins, node_weights, edge_weights), rules}, partition};
}

/// Adds up to two kinds of weight, and gives each part limits of its own that the partition only just meets.
void give_own_limits(Planted& planted, Random& random) {
  auto& [graph, rules, track, baseline] = planted.instance;
  graph.further_node_weights.resize(random.below(3), graph.node_weights);
  for (Weights& weights : graph.further_node_weights) random.shuffle(std::span{weights});
  std::vector<WeightLimits> limits(rules.parts * graph.weight_kinds());
  for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind)
    for (NodeId node = 0; node < graph.node_count(); ++node)
      limits[kind * rules.parts + planted.partition[node]].most += graph.node_weights_of(kind)[node];
  for (auto& [least, most] : limits) {
    least = most * random.below(2);
    most += random.below(3);
  }
  rules.set_limits(limits);
}

using Lines = std::vector<std::string>;

void damage(Lines& lines, PartId parts, Random& random) {
  std::string& line = any_of(lines, random);
  const std::string part = concat(random.below(parts));
  const std::vector<std::function<void()>> ways{
      [&] { line = part; },
      [&] { std::swap(line, any_of(lines, random)); },
      [&] { std::ranges::replace(lines, std::string{line}, part); },
      [&] { std::ranges::fill(lines, part); },
      [&] { random.shuffle(std::span{lines}); },
      [&] { std::rotate(lines.begin(), lines.begin() + 1, lines.end()); },
      [&] { line = concat(parts); },
      [&] { line = concat((1U << 8 * (1 + random.below(3))) + random.below(parts)); },
      [&] { line = concat((1ULL << 32) + random.below(parts)); },
      [&] { line = "18446744073709551616"; },
      [&] { line = "-1"; },
      [&] { line = "00" + line; },
      [&] { line += ".5"; },
      [&] { line += ' ' + part; },
      [&] { line = "% " + line; },
      [&] { line.clear(); },
      [&] { lines.push_back(part); }};
  // The first ways leave a well-formed file. They are chosen more often, as only they can reach the later checks.
  constexpr std::size_t well_formed = 6;
  ways[random.below(random.below(3) > 0 ? well_formed : ways.size())]();
}

std::optional<Weight> quality_of_lines(const Instance& instance, const Lines& lines) {
  Partition partition;
  for (std::string_view line : lines) {
    if (line = trim(line); line.empty() || line[0] == '%') continue;
    if (line.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
    partition.push_back(std::min(std::stod(std::string{line}), 1e9));
  }
  return brute_force::quality_of(instance, partition);
}

TEST(DamagedPartitions, AreJudgedAsByBruteForce) {
  Random random{1};
  Tally tally;
  for (int trial = 0; trial < trial_count(20'000); ++trial) {
    Planted planted = planted_partition(random);
    if (trial % 2 == 1) give_own_limits(planted, random);
    const auto& [instance, partition] = planted;
    Lines lines(partition.size());
    std::ranges::transform(partition, lines.begin(), [](PartId part) { return concat(part); });
    ASSERT_TRUE(quality_of_lines(instance, lines));
    for (int times = 1 + random.below(2); times > 0; --times) damage(lines, instance.rules.parts, random);
    const MemoryFile file;
    for (const std::string& line : lines) file.append(line + '\n');

    const Verdict verdict = verdict_on_file("hypergraph", AnyInstance::holding(instance), file, random);

    ASSERT_EQ(verdict.quality, quality_of_lines(instance, lines)) << "trial " << trial;
    ASSERT_EQ(verdict.valid(), verdict.quality.has_value()) << "trial " << trial;
    tally.add(verdict);
  }
  tally.expect_each(0.025, {"valid", "malformed_solution", "part_out_of_range", "fixed_node_moved", "part_empty",
                            "part_too_heavy", "part_too_light"});
}

}  // namespace
}  // namespace seedjudge::test
