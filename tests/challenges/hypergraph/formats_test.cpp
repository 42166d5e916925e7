#include "challenges/hypergraph/files/formats.hpp"

#include "challenges/hypergraph/files/partition_file.hpp"
#include "common/error.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::hypergraph {
namespace {

using test::because;

using Reader = std::function<Hypergraph(const TextReader&)>;

std::string as_hmetis(const Reader& read, std::string_view text) {
  const test::Scratch scratch;
  write_hmetis(read({scratch.write("in", text), '%'}), scratch / "out");
  return scratch.read("out");
}

testing::AssertionResult is_refused(const Reader& read, std::string_view text, const test::Cause& cause) {
  return test::matches(test::error_of<FormatError>([&] { as_hmetis(read, text); }), cause);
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
  EXPECT_TRUE(is_refused(read_hmetis, "3 3\n1 2\n\n2 3\n", because(ErrorCode::missing_value, "line 3")));
  EXPECT_TRUE(is_refused(read_hmetis, "2 2 10\n1 2\n\n1\n1\n", because(ErrorCode::missing_value, "line 3")));
}

TEST(HmetisFile, NamesWhatIsWrong) {
  EXPECT_TRUE(is_refused(read_hmetis, "% only this\n", because(ErrorCode::empty_file)));
  EXPECT_TRUE(is_refused(read_hmetis, "5\n", because(ErrorCode::missing_value, "line 1", "number of nodes")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 2\n1 2\n", because(ErrorCode::bad_header, "2", "0", "1", "10", "11")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2\n1 3\n", because(ErrorCode::out_of_range, "line 2", "'3'", "1", "2")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 1\n-4 1 2\n", because(ErrorCode::out_of_range, "line 2", "'-4'")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2\n1 2\n1 2\n", because(ErrorCode::trailing_data, "line 3")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1\n", because(ErrorCode::truncated, "1", "2")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1\n1 1\n", because(ErrorCode::count_mismatch, "line 4", "1")));
  EXPECT_TRUE(is_refused(read_hmetis, "1 2 10\n1 2\n1 1\n1\n", because(ErrorCode::count_mismatch, "line 4")));
  EXPECT_TRUE(is_refused(read_hmetis, "2 3\n1 2\n0 1\n",
                         because(ErrorCode::out_of_range, "line 3", "'0'", "1", "3", "from 0")));
  EXPECT_TRUE(is_refused(read_hmetis, "4000000000 2\n1 2\n", because(ErrorCode::out_of_range, "200000000")));
  EXPECT_TRUE(is_refused(read_hmetis, "0 50000001\n", because(ErrorCode::out_of_range, "50000000")));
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
                         because(ErrorCode::inconsistent, "line 2", "node 1", "node 2", "line 3")));
  EXPECT_TRUE(is_refused(read_metis, "2 1 1\n2 7\n1 8\n", because(ErrorCode::inconsistent, "8", "7")));
  EXPECT_TRUE(is_refused(read_metis, "2 1 1\n2\n1 8\n", because(ErrorCode::missing_value, "line 2", "edge weight")));
  EXPECT_TRUE(is_refused(read_metis, "2 2\n2\n1\n", because(ErrorCode::count_mismatch, "2", "1")));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n1 2\n1\n", because(ErrorCode::inconsistent, "node 1")));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n2 2\n1 1\n", because(ErrorCode::duplicate, "node 1", "neighbour 2")));
  EXPECT_TRUE(is_refused(read_metis, "2 1 10 65\n", because(ErrorCode::out_of_range, "ncon", "'65'")));
  EXPECT_TRUE(is_refused(read_metis, "2 1 0 2\n2\n1\n", because(ErrorCode::bad_header, "line 1", "ncon")));
  EXPECT_TRUE(is_refused(read_metis, "2 1 20\n2\n1\n", because(ErrorCode::bad_header, "fmt", "20")));
  EXPECT_TRUE(is_refused(read_metis, "9 1\n2\n1\n", because(ErrorCode::truncated, "9")));
  EXPECT_TRUE(is_refused(read_metis, "2 1\n\n2\n1\n", because(ErrorCode::inconsistent, "line 3", "node 2")));
}

TEST(MetisFile, SaysSoIfTheNodesCountFromZero) {
  EXPECT_TRUE(
      is_refused(read_metis, "4 4\n1 3\n0 2\n1 3\n0 2\n", because(ErrorCode::out_of_range, "line 2", "from 0")));
  EXPECT_TRUE(is_refused(read_metis, "3 1 1\n2 7\n\n0 7\n", because(ErrorCode::out_of_range, "from 0")));
  // Node 0 has no neighbour, so no 0 appears.
  EXPECT_TRUE(is_refused(read_metis, "3 1\n\n2\n1\n", because(ErrorCode::out_of_range, "from 0")));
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
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 3\n1 2\n", because(ErrorCode::count_mismatch, "3", "2")));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 2 3\n1 2\n", because(ErrorCode::truncated, "1", "2")));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 2 1\n1 2\n4\n", because(ErrorCode::truncated, "1", "2")));
  EXPECT_TRUE(is_refused(read_patoh, "1 2 1 2 1\n1 2\n4 5 6\n", because(ErrorCode::trailing_data, "line 3")));
  EXPECT_TRUE(is_refused(read_patoh, "0 2 1 2\n1 2\n", because(ErrorCode::out_of_range, "line 2", "'2'")));
}

/// The hypergraph in hMETIS's format.
std::string reading_of(const std::string& name, std::string_view text, MatrixModel model = MatrixModel::row_net) {
  const test::Scratch scratch;
  ThreadPool threads{1};
  write_hmetis(read_hypergraph(scratch.write(name, text), format_by_name(name), model, threads), scratch / "out");
  return scratch.read("out");
}

test::Thrown refusal_of(const std::string& name, std::string_view text) {
  return test::error_of<FormatError>([&] { reading_of(name, text); });
}

TEST(MatrixFile, GivesAnEdgeForEachRowOrColumnThatHasAnEntry) {
  const char* matrix = "%%MatrixMarket matrix coordinate real general\n3 4 4\n3 2 0\n1 4 -2.5\n1 2 1\n1 4 2.5\n";
  EXPECT_EQ(reading_of("a.mtx", matrix), "2 4\n2 4\n2\n");
  EXPECT_EQ(reading_of("a.mtx", matrix, MatrixModel::column_net), "2 3\n1 3\n1\n");
  EXPECT_EQ(reading_of("a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"),
            "2 2\n1 2\n1\n");
  EXPECT_EQ(reading_of("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n0\n2\n3\n"), "2 2\n1 2\n2\n");
  EXPECT_TRUE(test::matches(refusal_of("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 0 0\n"),
                            because(ErrorCode::out_of_range, "0 columns")));
}

constexpr const char* two_triangles = "6 7\n2 3\n1 3\n1 2 4\n3 5 6\n4 6\n4 5\n";

TEST(UnnamedFormat, IsTheOnlyOneThatFits) {
  EXPECT_EQ(reading_of("f", "2 3\n1 2\n2 3\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "3 2\n2\n1 3\n2\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "1 3 2 4\n1 2\n2 3\n"), "2 3\n1 2\n2 3\n");
  EXPECT_EQ(reading_of("f", "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2\n"), "1 2\n2\n");
}

TEST(UnnamedFormat, IsRefusedIfTwoFit) {
  EXPECT_TRUE(test::matches(refusal_of("f.txt", two_triangles),
                            because(ErrorCode::ambiguous_format, "hMETIS", "7", "6", "METIS", "6", "7")));
  EXPECT_EQ(reading_of("f.hgr", two_triangles), two_triangles);
  EXPECT_TRUE(reading_of("f.graph", two_triangles).starts_with("7 6\n"));
}

TEST(UnnamedFormat, IsNotHmetisForAGraphThatCountsEachEdgeTwice) {
  EXPECT_TRUE(test::matches(refusal_of("f", "3 4\n2\n1 3\n2\n"), because(ErrorCode::count_mismatch, "4", "2")));
}

TEST(UnnamedFormat, IsNotHmetisForAGraphThatRepeatsANeighbour) {
  for (const char* text : {"3 3\n2 3 2\n1 3\n1 2\n", "3 3\n2 2\n1 1 3\n2\n", "3 3 1\n2 1 3 2 2 1\n1 1 3 1\n1 2 2 1\n"})
    EXPECT_TRUE(test::matches(refusal_of("f", text), because(ErrorCode::duplicate, "line 2", "node 1", "neighbour 2")));
  EXPECT_EQ(reading_of("f", "2 3\n1 2 1\n2 3\n"), "2 3\n1 2\n2 3\n");
}

TEST(WrongFormat, IsNamed) {
  for (const auto& [name, text, cause] : std::vector<std::tuple<const char*, const char*, test::Cause>>{
           {"f.hgr", "3 2\n2\n1 3\n2\n", because(ErrorCode::wrong_format, "format=metis")},
           {"f.graph", "2 3\n1 2\n2 3\n", because(ErrorCode::wrong_format, "format=hmetis")},
           {"f.hgr", "1 3 2 4\n1 2\n2 3\n", because(ErrorCode::wrong_format, "PaToH")},
           {"f.hgr", "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1\n2 2\n",
            because(ErrorCode::wrong_format, "Matrix Market")},
           {"f", "1 3 2 4\n1 2\n2 9\n", because(ErrorCode::out_of_range, "PaToH")},
           {"f", "4 4\n1 3\n0 2\n1 3\n0 2\n", because(ErrorCode::out_of_range, "METIS", "from 1")},
           {"f", "p edge 2 1\ne 1 2\n", because(ErrorCode::wrong_format, "DIMACS")},
           {"f.graph", "graph [\n]\n", because(ErrorCode::wrong_format, "GML")},
           {"f", "<?xml version=\"1.0\"?>\n", because(ErrorCode::wrong_format, "XML")},
           {"f", "# SNAP\n0 1\n1 2\n2 0\n", because(ErrorCode::bad_number, "list of edges")}})
    EXPECT_TRUE(test::matches(refusal_of(name, text), cause));
}

TEST(LimitsFile, HasALineForEachPartAndANumberForEachKind) {
  const test::Scratch scratch;
  const auto fault = [&](std::string_view text) {
    return test::error_of<FormatError>([&] { read_part_weights(scratch.write("l", text)); });
  };
  EXPECT_EQ(read_part_weights(scratch.write("l", "% LUT DSP\n9 1\n\n8\t0\r\n7 3")),
            (std::vector<std::vector<Weight>>{{9, 8, 7}, {1, 0, 3}}));
  EXPECT_TRUE(test::matches(fault("% nothing\n"), because(ErrorCode::empty_file)));
  EXPECT_TRUE(test::matches(fault("9 1\n8\n"), because(ErrorCode::count_mismatch, "line 2", "part 1", "part 0", "2")));
  EXPECT_TRUE(test::matches(fault("9\n-1\n"), because(ErrorCode::out_of_range, "line 2", "'-1'")));
}

TEST(PartitionFile, NeedsExactlyOneNumberForEachNode) {
  const test::Scratch scratch;
  const auto fault = [&](std::string_view text) {
    return test::error_of<FormatError>([&] { read_partition(scratch.write("p", text), 2); });
  };
  EXPECT_EQ(read_partition(scratch.write("p", "% parts\n1\n\n0"), 2), (Partition{1, 0}));
  EXPECT_TRUE(test::matches(fault("0\n"), because(ErrorCode::truncated, "1", "2")));
  EXPECT_TRUE(test::matches(fault("0\n1\n1\n"), because(ErrorCode::trailing_data, "line 3", "2")));
  EXPECT_TRUE(test::matches(fault("0 1\n"), because(ErrorCode::trailing_data, "line 1", "'1'")));
  EXPECT_TRUE(test::matches(fault("0\n-1\n"), because(ErrorCode::out_of_range, "line 2", "'-1'")));
  EXPECT_TRUE(test::matches(fault("0\n4294967297\n"), because(ErrorCode::out_of_range, "line 2", "'4294967297'")));
}

TEST(FixFile, MarksFreeNodesAndRefusesUnknownParts) {
  const test::Scratch scratch;
  EXPECT_EQ(read_fixed_parts(scratch.write("f", "-1\n1\n"), 2, /*parts=*/2), (std::vector<PartId>{free_node, 1}));
  EXPECT_TRUE(read_fixed_parts(scratch.write("f", "-1\n-1\n"), 2, /*parts=*/2).empty());
  EXPECT_THROW(read_fixed_parts(scratch.write("f", "-1\n2\n"), 2, /*parts=*/2), FormatError);
}

}  // namespace
}  // namespace seedjudge::hypergraph
