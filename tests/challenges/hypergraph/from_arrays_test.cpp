#include "challenges/hypergraph/challenge.hpp"
#include "challenges/hypergraph/limits.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"

namespace seedjudge::hypergraph {
namespace {

struct Netlist {
  NodeId nodes = 4;
  std::vector<std::uint32_t> offsets{0, 2, 5};
  std::vector<NodeId> pins{0, 1, 1, 2, 3};
  std::vector<std::vector<Weight>> node_weights{{1, 2, 2, 1}, {3, 3, 3, 3}};
  std::vector<Weight> edge_weights{5, 7};
  std::vector<PartId> fixed{1, free_node, free_node, free_node};

  [[nodiscard]] Instance instance(std::string_view track = "parts=2") const {
    HypergraphArrays arrays{nodes, borrow(offsets), borrow(pins), {}, borrow(edge_weights), fixed};
    for (const auto& of_kind : node_weights) arrays.node_weights.push_back(borrow(of_kind));
    return Partitioning::from_arrays(Settings::parse(track), arrays);
  }
};

std::string identity_of(const Instance& instance) {
  const Description description = Partitioning::describe(instance, test::two_threads());
  return description.track + ' ' + description.hash.hex();
}

std::string identity_of_files(std::string_view hmetis, std::string_view fixed, std::string_view track) {
  const test::Scratch scratch;
  const std::vector files{scratch.write("g.hgr", hmetis), scratch.write("g.fix", fixed)};
  return identity_of(Partitioning::load(Settings::parse(track), files, test::two_threads()));
}

TEST(HypergraphFromArrays, BorrowsThemAllAndIsSolved) {
  const Netlist netlist;
  const Instance instance = netlist.instance();
  EXPECT_EQ(instance.graph.pins.offsets.data(), netlist.offsets.data());
  EXPECT_EQ(instance.graph.pins.ids.data(), netlist.pins.data());
  EXPECT_EQ(instance.graph.node_weights_of(0).data(), netlist.node_weights[0].data());
  EXPECT_EQ(instance.graph.node_weights_of(1).data(), netlist.node_weights[1].data());
  EXPECT_EQ(instance.graph.edge_weights.data(), netlist.edge_weights.data());

  const auto solved = test::run_solver<Partitioning>(instance, best_solver("hypergraph", Device::cpu).info.name);
  EXPECT_EQ(solved.solution.as<Partition>(), (Partition{1, 1, 0, 0}));
}

TEST(HypergraphFromArrays, HashesAsItsFilesDo) {
  constexpr std::string_view track = "parts=2,epsilon=0.1,objective=cut";
  const std::string expected =
      identity_of_files("2 4 11\n5 1 2\n7 2 3 4\n1 3\n2 3\n2 3\n1 3\n", "1\n-1\n-1\n-1\n", track);
  EXPECT_EQ(identity_of(Netlist{}.instance(track)), expected);

  const Netlist unsorted{.offsets = {0, 3, 6}, .pins = {1, 0, 1, 3, 1, 2}};
  EXPECT_EQ(identity_of(unsorted.instance(track)), expected);
  EXPECT_EQ(unsorted.pins, (std::vector<NodeId>{1, 0, 1, 3, 1, 2}));

  const Netlist plain{.node_weights = {}, .edge_weights = {}, .fixed = std::vector(4, free_node)};
  EXPECT_EQ(identity_of(plain.instance()), identity_of_files("2 4\n1 2\n2 3 4\n", "-1\n-1\n-1\n-1\n", "parts=2"));
}

TEST(HypergraphFromArrays, NamesWhatIsWrong) {
  const std::vector<std::pair<Netlist, test::Cause>> cases{
      {{.nodes = 0}, test::because(ErrorCode::out_of_range, "0 nodes")},
      {{.nodes = max_nodes + 1}, test::because(ErrorCode::out_of_range, "50000001 nodes")},
      {{.offsets = {}}, test::because(ErrorCode::inconsistent, "offsets", "0", "5")},
      {{.offsets = {1, 2, 5}}, test::because(ErrorCode::inconsistent, "offsets", "0", "5")},
      {{.offsets = {0, 2, 6}}, test::because(ErrorCode::inconsistent, "offsets", "0", "5")},
      {{.offsets = {0, 900, 5}}, test::because(ErrorCode::inconsistent, "offsets[1]", "900")},
      {{.offsets = {0, 0, 5}}, test::because(ErrorCode::inconsistent, "offsets[0]", "0")},
      {{.pins = {0, 1, 1, 2, 4}}, test::because(ErrorCode::out_of_range, "pins[4]", "4")},
      {{.node_weights = {{1, 1, 1, 1}, {1}}}, test::because(ErrorCode::count_mismatch, "node_weights[1]", "1")},
      {{.node_weights = {{1, -1, 1, 1}}}, test::because(ErrorCode::out_of_range, "node_weights[0][1]", "-1")},
      {{.node_weights = {{max_weight, 1, 1, 1}}}, test::because(ErrorCode::limit_exceeded, "total node weight")},
      {{.node_weights = {{9, 1, 1, 1}}}, test::because(ErrorCode::infeasible, "9")},
      {{.edge_weights = {1}}, test::because(ErrorCode::count_mismatch, "edge_weights", "1")},
      {{.edge_weights = {1, max_weight + 1}}, test::because(ErrorCode::out_of_range, "edge_weights[1]")},
      {{.fixed = {0}}, test::because(ErrorCode::count_mismatch, "fixed", "1")},
      {{.fixed = {0, 2, 0, 0}}, test::because(ErrorCode::out_of_range, "fixed[1]", "2")}};
  for (const auto& one : cases)
    EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { (void)one.first.instance(); }), one.second));
  EXPECT_THROW((void)Netlist{}.instance("parts=2,format=metis"), InputError);
}

}  // namespace
}  // namespace seedjudge::hypergraph
