#include "challenges/hypergraph/files/formats.hpp"

#include "challenges/hypergraph/files/partition_file.hpp"
#include "common/error.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

using Reader = std::function<Hypergraph(const TextReader&)>;

std::string as_hmetis(const Reader& read, std::string_view text) {
  const test::Scratch scratch;
  write_hmetis(read({scratch.write("in", text), '%'}), scratch / "out");
  return scratch.read("out");
}

testing::AssertionResult is_refused(const Reader& read, std::string_view text, std::string_view cause) {
  return test::contains(test::message_of<FormatError>([&] { as_hmetis(read, text); }), cause);
}

TEST(HmetisFile, ReadsWeightsAndCountsARepeatedPinOnce) {
  const test::Scratch scratch;
  const Hypergraph graph = read_hmetis({scratch.write("g", "2 3 11\n7 3 1 3\n0 2\n4\n0\n6\n"), '%'});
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
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1\n1 1\n",
                         "line 4 holds another number of weights than the first node's 1"));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1 1\n1\n", "line 4 holds another number of weights"));
  EXPECT_TRUE(
      is_refused(read_hmetis, "2 3\n1 2\n0 1\n",
                 "line 3: a pin is '0'; it must be from 1 to the limit of 3; the file counts its nodes from 0"));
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
  EXPECT_TRUE(is_refused(read_metis, "2 1 10 65\n", "ncon (weights per node) is '65'"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 0 2\n2\n1\n", "the nodes have no weights"));
  EXPECT_TRUE(is_refused(read_metis, "2 1 20\n2\n1\n", "each of its digits must be 0 or 1"));
  EXPECT_TRUE(is_refused(read_metis, "9 1\n2\n1\n", "ends before all of the 9 nodes"));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n\n2\n1\n", "line 3: node 2 lists itself"));
}

TEST(MetisFile, SaysSoIfTheNodesCountFromZero) {
  EXPECT_TRUE(is_refused(read_metis, "4 4\n1 3\n0 2\n1 3\n0 2\n", "line 2: the file counts its nodes from 0"));
  EXPECT_TRUE(is_refused(read_metis, "3 1 1\n2 7\n\n0 7\n", "counts its nodes from 0"));
  // Node 0 has no neighbour, so no 0 appears.
  EXPECT_TRUE(is_refused(read_metis, "3 1\n\n2\n1\n", "counts its nodes from 0"));
}

TEST(SeveralWeights, AreReadFromEachFormatAndWrittenBack) {
  const std::string hmetis = "1 2 11\n7 1 2\n1 0 3\n1 5 6\n";
  EXPECT_EQ(as_hmetis(read_hmetis, hmetis), hmetis);
  EXPECT_EQ(as_hmetis(read_metis, "2 1 111 3\n9 1 0 3 2 7\n9 1 5 6 1 7\n"), hmetis);
  EXPECT_EQ(as_hmetis(read_patoh, "0 2 1 2 3 3\n7 0 1\n1 0 3 1\n5 6\n"), hmetis);
  EXPECT_EQ(as_hmetis(read_hmetis, "0 1 10\n1 1\n"), "0 1 10\n1 1\n");
}

TEST(PatohFile, ReadsBothBasesAndEveryScheme) {
  EXPECT_EQ(as_hmetis(read_patoh, "1 3 2 4\n1 2\n3 2\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(as_hmetis(read_patoh, "% c\n0 3 2 4 0\n0 1\n2 1\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(as_hmetis(read_patoh, "1 2 1 2 1\n1 2\n4 5\n"), "1 2 10\n1 2\n4\n5\n");
  EXPECT_EQ(as_hmetis(read_patoh, "1 2 1 2 2\n7 1 2\n"), "1 2 1\n7 1 2\n");
}

TEST(PatohFile, NamesWhatIsWrong) {
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 3\n1 2\n", "promises 3 pins, but the file holds 2"));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 2 3\n1 2\n", "ends after 1 of the 2 nets"));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 2 1\n1 2\n4\n", "ends after the weights of 1 of the 2 cells"));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 2 1\n1 2\n4 5 6\n", "line 3: more numbers than"));
  EXPECT_TRUE(is_refused(read_patoh, "0 2 1 2\n1 2\n", "line 2: a pin is '2'"));
}

/// The hypergraph in hMETIS's format, or else why the file is refused.
std::string reading_of(const std::string& name, std::string_view text, MatrixModel model = MatrixModel::row_net) try {
  const test::Scratch scratch;
  ThreadPool threads{1};
  write_hmetis(read_hypergraph(scratch.write(name, text), format_by_name(name), model, threads), scratch / "out");
  return scratch.read("out");
} catch (const FormatError& error) {
  return error.what();
}

TEST(MatrixFile, GivesAnEdgeForEachRowOrColumnThatHasAnEntry) {
  const char* matrix = "%%MatrixMarket matrix coordinate real general\n3 4 4\n3 2 0\n1 4 -2.5\n1 2 1\n1 4 2.5\n";
  EXPECT_EQ(reading_of("a.mtx", matrix), "2 4\n2 4\n2\n");
  EXPECT_EQ(reading_of("a.mtx", matrix, MatrixModel::column_net), "2 3\n1 3\n1\n");
  EXPECT_EQ(reading_of("a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"),
            "2 2\n1 2\n1\n");
  EXPECT_EQ(reading_of("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n0\n2\n3\n"), "2 2\n1 2\n2\n");
  EXPECT_TRUE(test::contains(reading_of("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 0 0\n"),
                             "the matrix has 0 columns"));
}

constexpr const char* two_triangles = "6 7\n2 3\n1 3\n1 2 4\n3 5 6\n4 6\n4 5\n";

TEST(UnnamedFormat, IsTheOnlyOneThatFits) {
  EXPECT_EQ(reading_of("f", "2 3\n1 2\n2 3\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "3 2\n2\n1 3\n2\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "1 3 2 4\n1 2\n2 3\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n"), "1 2\n2\n");
}

TEST(UnnamedFormat, IsRefusedIfTwoFit) {
  EXPECT_TRUE(test::contains(
      reading_of("f.txt", two_triangles),
      "both as an hMETIS hypergraph of 7 nodes and 6 edges and as a METIS graph of 6 nodes and 7 edges"));
  EXPECT_EQ(reading_of("f.hgr", two_triangles), two_triangles);
  EXPECT_TRUE(reading_of("f.graph", two_triangles).starts_with("7 6\n"));
}

TEST(UnnamedFormat, IsNotHmetisForAGraphThatCountsEachEdgeTwice) {
  EXPECT_TRUE(test::contains(reading_of("f", "3 4\n2\n1 3\n2\n"), "promises 4 edges, but the file holds 2"));
}

TEST(UnnamedFormat, IsNotHmetisForAGraphThatRepeatsANeighbour) {
  for (const char* text : {"3 3\n2 3 2\n1 3\n1 2\n", "3 3\n2 2\n1 1 3\n2\n", "3 3 1\n2 1 3 2 2 1\n1 1 3 1\n1 2 2 1\n"})
    EXPECT_TRUE(test::contains(reading_of("f", text), "line 2: node 1 lists neighbour 2 twice"));
  EXPECT_EQ(reading_of("f", "2 3\n1 2 1\n2 3\n"), "2 3\n1 2\n2 3\n");
}

TEST(WrongFormat, IsNamed) {
  for (const auto& [name, text, cause] : std::vector<std::array<const char*, 3>>{
           {"f.hgr", "3 2\n2\n1 3\n2\n", "but a METIS graph, so give format=metis"},
           {"f.graph", "2 3\n1 2\n2 3\n", "but an hMETIS hypergraph, so give format=hmetis"},
           {"f.hgr", "1 3 2 4\n1 2\n2 3\n", "but a PaToH hypergraph"},
           {"f.hgr", "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n2 2\n",
            "but a Matrix Market matrix"},
           {"f", "1 3 2 4\n1 2\n2 9\n", "taken for a PaToH hypergraph"},
           {"f", "4 4\n1 3\n0 2\n1 3\n0 2\n", "a METIS graph counts from 1"},
           {"f", "p edge 2 1\ne 1 2\n", "a DIMACS graph"},
           {"f.graph", "graph [\n]\n", "a GML graph"},
           {"f", "<?xml version=\"1.0\"?>\n", "XML"},
           {"f", "# SNAP\n0 1\n1 2\n2 0\n", "a list of edges"}})
    EXPECT_TRUE(test::contains(reading_of(name, text), cause));
}

TEST(LimitsFile, HasALineForEachPartAndANumberForEachKind) {
  const test::Scratch scratch;
  const auto fault = [&](std::string_view text) {
    return test::message_of<FormatError>([&] { read_part_weights(scratch.write("l", text)); });
  };
  EXPECT_EQ(read_part_weights(scratch.write("l", "% LUT DSP\n9 1\n\n8\t0\r\n7 3")),
            (std::vector<std::vector<Weight>>{{9, 8, 7}, {1, 0, 3}}));
  EXPECT_TRUE(test::contains(fault("% nothing\n"), "the file is empty"));
  EXPECT_TRUE(
      test::contains(fault("9 1\n8\n"), "line 2: part 1 has another number of limits than part 0, which has 2"));
  EXPECT_TRUE(test::contains(fault("9\n-1\n"), "line 2: a part's limit is '-1'"));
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
