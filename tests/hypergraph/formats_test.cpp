#include "challenges/hypergraph/hmetis_file.hpp"
#include "challenges/hypergraph/metis_file.hpp"
#include "challenges/hypergraph/partition_file.hpp"
#include "common/error.hpp"
#include "tests/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

using Reader = Hypergraph (*)(const std::filesystem::path&);

std::string as_hmetis(Reader read, std::string_view text) {
  const test::Scratch scratch;
  write_hmetis(read(scratch.write("in", text)), scratch / "out");
  return scratch.read("out");
}

testing::AssertionResult is_refused(Reader read, std::string_view text, std::string_view cause) {
  return test::contains(test::message_of<FormatError>([&] { as_hmetis(read, text); }), cause);
}

TEST(HmetisFile, ReadsWeightsAndCountsARepeatedPinOnce) {
  const test::Scratch scratch;
  const Hypergraph graph = read_hmetis(scratch.write("g", "2 3 11\n7 3 1 3\n0 2\n4\n0\n6\n"));
  EXPECT_EQ(graph.pins, (IdLists{{0, 2, 3}, {0, 2, 1}}));
  EXPECT_EQ(graph.edge_weights, (std::vector<Weight>{7, 0}));
  EXPECT_EQ(graph.node_weights, (std::vector<Weight>{4, 0, 6}));
}

TEST(HmetisFile, WritesOnlyTheWeightsThatAreNeeded) {
  for (const char* text : {"1 2\n1 2\n", "1 2 1\n5 1 2\n", "1 2 10\n1 2\n1\n3\n", "1 2 11\n5 1 2\n1\n3\n", "0 3\n"})
    EXPECT_EQ(as_hmetis(read_hmetis, text), text);
  EXPECT_EQ(as_hmetis(read_hmetis, "1 2 11\n1 2 1\n1\n1\n"), "1 2\n1 2\n");
}

TEST(HmetisFile, TakesABlankLineForAnEmptyEdgeOnlyIfTheCountsNeedIt) {
  EXPECT_EQ(as_hmetis(read_hmetis, "\n2 3\n\n1 2\n\n2 3\n"), "2 3\n1 2\n2 3\n");
  EXPECT_TRUE(is_refused(read_hmetis, "3 3\n1 2\n\n2 3\n", "line 3: an edge has no pin"));
  EXPECT_TRUE(is_refused(read_hmetis, "2 2 10\n1 2\n\n1\n1\n", "line 3: an edge has no pin"));
}

TEST(HmetisFile, NamesWhatIsWrong) {
  EXPECT_TRUE(is_refused(read_hmetis, "% only this\n", "the file is empty"));
  EXPECT_TRUE(is_refused(read_hmetis, "5\n", "line 1: the header's number of nodes is missing"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 2\n1 2\n", "fmt is 2; it must be 0, 1, 10 or 11"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2\n1 3\n", "line 2: a pin is '3'; it must be from 1 to the limit of 2"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 1\n-4 1 2\n", "line 2: an edge weight is '-4'"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2\n1 2\n1 2\n", "line 3: more lines than the header promises"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1\n", "ends after 1 of the 2 node weights"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1 1\n", "line 3 holds more than one node weight"));
  EXPECT_TRUE(is_refused(read_hmetis, "4000000000 2\n1 2\n", "the limit of 200000000"));
  EXPECT_TRUE(is_refused(read_hmetis, "0 50000001\n", "the limit of 50000000"));
}

TEST(MetisFile, ReadsEveryFormatCode) {
  EXPECT_EQ(as_hmetis(read_metis, "3 2\n3 2\n1\n1\n"), "2 3\n1 2\n1 3\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 001\n2 7\n1 7\n"), "1 2 1\n7 1 2\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 10 1\n4 2\n5 1\n"), "1 2 10\n1 2\n4\n5\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 011\n4 2 7\n5 1 7\n"), "1 2 11\n7 1 2\n4\n5\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 100\n9 2\n9 1\n"), "1 2\n1 2\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 101\n9 2 7\n9 1 7\n"), "1 2 1\n7 1 2\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 110\n9 4 2\n9 5 1\n"), "1 2 10\n1 2\n4\n5\n");
  EXPECT_EQ(as_hmetis(read_metis, "2 1 111\n9 4 2 7\n9 5 1 7\n"), "1 2 11\n7 1 2\n4\n5\n");
}

TEST(MetisFile, TakesABlankLineForAnIsolatedNode) {
  EXPECT_EQ(as_hmetis(read_metis, "4 1\n\n4\n% no node\n\n2\n"), "1 4\n2 4\n");
  EXPECT_EQ(as_hmetis(read_metis, "3 1\n2\n1\n\n"), "1 3\n1 2\n");
}

TEST(MetisFile, NamesWhatIsWrong) {
  EXPECT_TRUE(is_refused(read_metis, "3 1\n2\n3\n2\n",
                         "line 2: the graph is not symmetric: node 1 lists node 2, which on line 3 does not list it"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 1\n2 7\n1 8\n", "gives their edge weight 8, not 7"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 1\n2\n1 8\n", "line 2: an edge weight is missing"));
  EXPECT_TRUE(is_refused(read_metis, "2 2\n2\n1\n", "promises 2 edges, but the file holds 1"));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n1 2\n1\n", "node 1 lists itself"));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n2 2\n1 1\n", "node 1 lists neighbour 2 twice"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 10 2\n1 1 2\n1 1 1\n", "ncon (weights per node) is '2'"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 20\n2\n1\n", "each of its digits must be 0 or 1"));
  EXPECT_TRUE(is_refused(read_metis, "9 1\n2\n1\n", "ends before all of the 9 nodes"));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n\n2\n1\n", "line 3: node 2 lists itself"));
}

TEST(PartitionFile, NeedsExactlyOneNumberForEachNode) {
  const test::Scratch scratch;
  const auto fault = [&](std::string_view text) {
    return test::message_of<FormatError>([&] { read_partition(scratch.write("p", text), 2); });
  };
  EXPECT_EQ(read_partition(scratch.write("p", "% parts\n1\n\n0"), 2), (Partition{1, 0}));
  EXPECT_TRUE(test::contains(fault("0\n"), "ends after 1 of the hypergraph's 2 nodes"));
  EXPECT_TRUE(test::contains(fault("0\n1\n1\n"), "line 3: more lines than the hypergraph's 2 nodes"));
  EXPECT_TRUE(test::contains(fault("0 1\n"), "line 1: unexpected '1'"));
  EXPECT_TRUE(test::contains(fault("0\n-1\n"), "line 2: the node's part is '-1'"));
  EXPECT_TRUE(test::contains(fault("0\n4294967297\n"), "line 2: the node's part is '4294967297'"));
}

TEST(FixFile, MarksFreeNodesAndRefusesUnknownParts) {
  const test::Scratch scratch;
  EXPECT_EQ(read_fixed_parts(scratch.write("f", "-1\n1\n"), 2, /*parts=*/2), (std::vector<PartId>{free_node, 1}));
  EXPECT_TRUE(read_fixed_parts(scratch.write("f", "-1\n-1\n"), 2, /*parts=*/2).empty());
  EXPECT_THROW(read_fixed_parts(scratch.write("f", "-1\n2\n"), 2, /*parts=*/2), FormatError);
}

}  // namespace
}  // namespace seedjudge::hypergraph
