#include "challenges/census/files/published_files.hpp"

#include <array>
#include <cstdio>
#include <cstring>

#include "challenges/census/files/checksums.hpp"
#include "challenges/census/instance.hpp"
#include "common/error.hpp"
#include "common/files/file_name.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/system/memory.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

/// With more vertices, the possible edges do not fit in a 64-bit mask.
constexpr int most_vertices_in_a_mask = 11;

template <class Number>
void put(OutputFile& out, Number number) {
  out.write(raw_bytes(std::array{number}));
}

/// Reads a binary file that has a count, further header fields, and then fixed-length records.
class RecordReader {
 public:
  explicit RecordReader(const std::filesystem::path& path) : name_{path.native()} {
    check_against_nearby_lists(path);
    // A count can look like gzip's magic number, so only the name decides whether a regular file is compressed.
    if (std::error_code ignored; is_regular_file(path, ignored) && compression_named(path) == Compression::none)
      mapped_ = map_file(path);
    rest_ = mapped_ ? mapped_->bytes() : decompressed_.emplace(path).bytes();
  }

  std::string_view take_bytes(std::size_t count) {
    if (rest_.size() < count) fail(ErrorCode::truncated, "it is truncated: the header is not whole");
    rest_.remove_prefix(count);
    return {rest_.data() - count, count};
  }
  template <class Number>
  Number take() {
    Number number;
    std::memcpy(&number, take_bytes(sizeof number).data(), sizeof number);
    return number;
  }

  void expect_records(std::uint64_t count, std::size_t length, std::string_view noun) const {
    if (count > rest_.size() / length)
      fail(ErrorCode::truncated,
           formatted("it is truncated: the header counts {} {}, but it holds {}", count, noun, rest_.size() / length));
    if (count * length < rest_.size())
      fail(ErrorCode::trailing_data,
           formatted("{} bytes follow the {} {} that the header counts", rest_.size() - count * length, count, noun));
    if (count > max_listed)
      fail(ErrorCode::limit_exceeded, formatted("it is past the limit of {} {}", max_listed, noun));
  }

  [[noreturn]] void fail(ErrorCode code, std::string_view cause) const { throw format_error(code, name_, cause); }

 private:
  std::string name_;
  std::optional<MappedBytes> mapped_;
  std::optional<InputFile> decompressed_;
  std::string_view rest_;
};

}  // namespace

bool has_sparse6_name(const std::filesystem::path& file) {
  const std::string name = uncompressed_name(file);
  return name.ends_with(".s6") || name.ends_with(".sparse6");
}

FileKind kind_of(const std::filesystem::path& file) {
  const std::string name = uncompressed_name(file);
  if (name.ends_with(".g6") || name.ends_with(".graph6") || has_sparse6_name(file)) return FileKind::graph6;
  if (name.ends_with(".svg")) return FileKind::svg;
  if (!name.ends_with(".bin")) return FileKind::text;
  const bool is_residue = name.find("residue") != std::string::npos && !name.ends_with("witnesses.bin");
  return is_residue ? FileKind::residue : FileKind::witnesses;
}

std::optional<GraphSize> size_in_name(const std::filesystem::path& file) {
  const std::string name = uncompressed_name(file);
  GraphSize size;
  for (std::size_t at = name.find("_n"); at != std::string::npos; at = name.find("_n", at + 1))
    if (std::sscanf(name.c_str() + at, "_n%4d_k%4d", &size.vertices, &size.edges) == 2) return size;
  return std::nullopt;
}

std::string residue_tag(const std::filesystem::path& file) {
  if (kind_of(file) != FileKind::residue) return "";
  const std::optional<GraphSize> size = size_in_name(file);
  return size ? formatted("_n{}_k{}_residue", size->vertices, size->edges) : "_residue";
}

WitnessFile read_witness_file(const std::filesystem::path& file) {
  RecordReader reader{file};
  const auto count = reader.take<std::uint64_t>();
  const auto edges = reader.take<std::int32_t>();
  const auto vertices = reader.take<std::int32_t>();
  if (vertices < 1 || vertices > most_vertices_in_a_mask || edges < 0 || edges > pairs_of(vertices))
    reader.fail(ErrorCode::out_of_range,
                formatted("the header has k={} and n={}; n must be from 1 to {}, and k at most n(n-1)/2", edges,
                          vertices, most_vertices_in_a_mask));
  reader.expect_records(count, sizeof(std::uint64_t) + edges, "witnesses");
  require_memory(count * 2 * (sizeof(ColouredGraph) + edges), "the witnesses");

  WitnessFile contents{{vertices, edges}, std::vector<ColouredGraph>(count)};
  for (std::size_t index = 0; index < count; ++index) {
    auto mask = reader.take<std::uint64_t>();
    if (mask >> pairs_of(vertices) != 0 || size_of(mask) != edges)
      reader.fail(ErrorCode::inconsistent,
                  formatted("the mask of witness {} is not {} of the {} edges", index, edges, pairs_of(vertices)));
    const std::string_view colours = reader.take_bytes(edges);
    contents.witnesses[index] = {{.vertices = vertices}, {colours.begin(), colours.end()}};
    while (mask != 0) contents.witnesses[index].graph.add(pairs_by_index(vertices)[take_highest(mask)]);
  }
  return contents;
}

void require_witnesses_fit(GraphSize size, Word128 count) {
  if (size.vertices > most_vertices_in_a_mask)
    throw InputError{ErrorCode::unsupported,
                     formatted("a witness file holds graphs of at most {} vertices", most_vertices_in_a_mask)};
  if (count > max_listed)
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("the witness file would be past the limit of {} graphs", max_listed)};
}

void require_size(const Graph& graph, GraphSize size) {
  if (GraphSize{graph.vertices, graph.edge_count()} != size)
    throw InputError{ErrorCode::unsupported,
                     "the graphs of a witness file must have equal numbers of vertices and of edges"};
}

void write_witness_file(const WitnessFile& contents, const std::filesystem::path& file) {
  require_witnesses_fit(contents.size, contents.witnesses.size());
  const std::vector<Edge>& pairs = pairs_by_index(contents.size.vertices);
  OutputFile out{file};
  put<std::uint64_t>(out, contents.witnesses.size());
  put<std::int32_t>(out, contents.size.edges);
  put<std::int32_t>(out, contents.size.vertices);
  for (const auto& [graph, colours] : contents.witnesses) {
    require_size(graph, contents.size);
    std::uint64_t mask = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index)
      mask |= std::uint64_t{has(graph.edges, pairs[index].bit())} << index;
    put(out, mask);
    out.write(raw_bytes(colours));
  }
  out.commit();
  write_checksum(file);
}

std::vector<Graph> read_residue_file(const std::filesystem::path& file, GraphSize size) {
  RecordReader reader{file};
  if (size.vertices < 1 || size.vertices > max_vertices || size.edges < 0 || size.edges > pairs_of(size.vertices))
    reader.fail(ErrorCode::out_of_range, formatted("n={} and k={} are not the size of a graph of up to {} vertices",
                                                   size.vertices, size.edges, max_vertices));
  const auto count = reader.take<std::uint64_t>();
  reader.expect_records(count, sizeof(std::uint64_t), "ranks");
  const Family family = Family::whole(size.vertices, size.edges);
  std::vector<Graph> graphs(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto rank = reader.take<std::uint64_t>();
    if (rank >= family.size())
      reader.fail(ErrorCode::out_of_range, formatted("entry {} is rank {}, past the end: the ranks are 0 to {}", index,
                                                     rank, family.size() - 1));
    graphs[index] = family.graph_at(rank);
  }
  return graphs;
}

void write_residue_file(std::span<const Graph> graphs, const std::filesystem::path& file) {
  const GraphSize size = graphs.empty() ? GraphSize{} : GraphSize{graphs[0].vertices, graphs[0].edge_count()};
  if (!graphs.empty() && size_in_name(file).value_or(size) != size)
    throw InputError{ErrorCode::bad_output_name, formatted("the name {} does not fit graphs with n={} and k={}",
                                                           file.native(), size.vertices, size.edges)};
  const Family family = Family::whole(size.vertices, size.edges);
  OutputFile out{file};
  put<std::uint64_t>(out, graphs.size());
  for (const Graph& graph : graphs) {
    const auto rank = family.rank_of(graph);
    if (!rank)
      throw InputError{ErrorCode::unsupported, "a residue file holds graphs of one size, whose ranks fit in 64 bits"};
    put(out, *rank);
  }
  out.commit();
  write_checksum(file);
}

}  // namespace seedjudge::census
