#include "challenges/census/files/instance_file.hpp"

#include "challenges/census/files/checksums.hpp"
#include "challenges/census/files/published_files.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::census {
namespace {

constexpr std::string_view instance_header = "census-instance";
constexpr std::string_view graph6_header = ">>graph6<<";
constexpr std::string_view sparse6_header = ">>sparse6<<";

bool is_header(std::string_view word) { return word == graph6_header || word == sparse6_header; }

std::string index_line(std::string line, const std::vector<int>& indices) {
  for (const int index : indices) line += formatted(" {}", index);
  return line + '\n';
}

std::string text_of_kind(const Sweep& sweep) {
  const Family& family = sweep.family;
  return formatted("{} 1 sweep\nn {}\n{}{}choose {}\nranks {} {}\nchunk {}\nwitnesses {}", instance_header,
                   family.vertices, index_line("forced", family.forced), index_line("free", family.free), family.picks,
                   sweep.ranks.first, sweep.ranks.count, sweep.chunk_size, sweep.every_witness ? "all\n" : "first\n");
}

std::string text_of_kind(const ClassSearch& search) {
  std::string edges = "maximum";
  if (search.edges) edges = formatted("exactly {}", *search.edges);
  if (search.least_edges) edges = formatted("least {}", *search.least_edges);
  return formatted("{} 1 classes\nn {}\nedges {}\nunits {} {}\n", instance_header, search.vertices, edges,
                   search.first_unit, search.end_unit - search.first_unit);
}

std::string text_of_kind(std::span<const Graph> graphs) {
  // The header distinguishes an empty list from a file that was never written.
  std::string text = graphs.empty() ? formatted("{}\n", graph6_header) : "";
  for (const Graph& graph : graphs) text += to_graph6(graph) + '\n';
  return text;
}

/// Takes the next word, and returns its place among the `choices`.
std::size_t one_of(TextReader& reader, const std::vector<std::string>& choices) {
  const std::string_view word = reader.word();
  const auto found = std::ranges::find(choices, lower_case(word));
  if (found == choices.end()) reader.fail(ErrorCode::unknown_choice, unknown_name("word", word, choices));
  return found - choices.begin();
}

/// Moves to the next line, which must begin with `key`.
TextReader& field(TextReader& reader, const std::string& key) {
  reader.expect_line_end("its values");
  if (!reader.next_filled_line())
    reader.fail_file(ErrorCode::truncated, formatted("it ends before the line {}", quote(key)));
  one_of(reader, {key});
  return reader;
}

std::vector<int> read_indices(TextReader& reader, int vertices) {
  std::vector<int> indices;
  while (!reader.at_line_end()) {
    const auto index = static_cast<int>(reader.integer("an edge index", 0, pairs_of(vertices) - 1));
    const auto place = std::ranges::lower_bound(indices, index);
    if (place != indices.end() && *place == index)
      reader.fail(ErrorCode::duplicate, formatted("edge {} is listed twice", index));
    indices.insert(place, index);
  }
  return indices;
}

Sweep read_sweep(TextReader& reader, int vertices) {
  Sweep sweep{.family = {.vertices = vertices}};
  sweep.family.forced = read_indices(field(reader, "forced"), vertices);
  sweep.family.free = read_indices(field(reader, "free"), vertices);
  sweep.family.picks = field(reader, "choose").integer("the number of edges to choose", 0, sweep.family.free.size());
  sweep.ranks.first = field(reader, "ranks").integer("the first rank", 0, max_rank);
  sweep.ranks.count = reader.integer("the number of ranks", 0, max_rank);
  sweep.chunk_size = field(reader, "chunk").integer("the chunk size", min_chunk_size, max_chunk_size);
  sweep.every_witness = one_of(field(reader, "witnesses"), {"first", "all"}) == 1;
  try {
    require_valid(sweep);
  } catch (const InputError& error) {
    reader.fail_file(error.code, error.what());
  }
  return sweep;
}

ClassSearch read_class_search(TextReader& reader, int vertices) {
  ClassSearch search{.vertices = vertices};
  if (const std::size_t rule = one_of(field(reader, "edges"), {"maximum", "exactly", "least"}); rule > 0)
    (rule == 1 ? search.edges : search.least_edges) = reader.integer("the number of edges", 0, pairs_of(vertices));
  search.first_unit = field(reader, "units").integer("the first unit", 0, unit_count);
  search.end_unit = search.first_unit + reader.integer("the number of units", 0, unit_count - search.first_unit);
  return search;
}

/// Counts the graphs from the current line, whose first word is `word`. This is much faster than parsing them, and
/// needs no memory.
std::size_t count_graphs(TextReader reader, std::string_view word) {
  for (std::size_t count = 0;; word = reader.word()) {
    if (!is_header(word) && ++count > max_listed)
      reader.fail(ErrorCode::limit_exceeded, formatted("the file is past the limit of {} graphs", max_listed));
    if (!reader.next_filled_line()) return count;
  }
}

/// Reads the graphs from the current line, whose first word is `word`.
GraphList read_graphs(TextReader& reader, std::string_view word) {
  GraphList graphs;
  graphs.reserve(count_graphs(reader, word));
  for (;; word = reader.word()) {
    if (!is_header(word)) graphs.push_back(graph_in(word, reader));
    reader.expect_line_end("the graph");
    if (!reader.next_filled_line()) return graphs;
  }
}

Instance read_text_instance(const std::filesystem::path& file) {
  TextReader reader{file, '#'};
  if (!reader.next_filled_line()) reader.fail_file(ErrorCode::empty_file, "it holds no graph");
  if (const std::string_view word = reader.word(); lower_case(word) != instance_header)
    return read_graphs(reader, word);
  read_version(reader);
  const bool is_sweep = one_of(reader, {"sweep", "classes"}) == 0;
  const auto vertices = static_cast<int>(field(reader, "n").integer("the number of vertices", 1, max_vertices));
  Instance instance = is_sweep ? Instance{read_sweep(reader, vertices)} : read_class_search(reader, vertices);
  reader.expect_line_end("its values");
  if (reader.next_filled_line()) reader.fail(ErrorCode::trailing_data, "the instance has ended, but the file goes on");
  return instance;
}

GraphSize residue_size(const std::filesystem::path& file, const Settings& track) {
  const std::optional<GraphSize> named = size_in_name(file);
  if (named && !track.has("n") && !track.has("k")) return *named;
  if (!track.has("n") || !track.has("k"))
    throw InputError{
        ErrorCode::missing_setting,
        formatted("{} holds only ranks: give --track n=...,k=..., or name it like e810_n9_k23_r0_residue.bin",
                  file.native())};
  const GraphSize given{static_cast<int>(track.integer("n", 1, max_vertices)),
                        static_cast<int>(track.integer("k", 0, pairs_of(max_vertices)))};
  if (named.value_or(given) != given)
    throw InputError{ErrorCode::dimension_mismatch,
                     formatted("the name {} and the track disagree on n or k", file.native())};
  return given;
}

Instance read_one(const std::filesystem::path& file, const Settings& track) {
  if (track.has("sums")) require_listed(file, track.text("sums"));
  if (kind_of(file) == FileKind::residue) return read_residue_file(file, residue_size(file, track));
  if (kind_of(file) != FileKind::witnesses) return read_text_instance(file);
  const WitnessFile contents = read_witness_file(file);
  GraphList graphs(contents.witnesses.size());
  std::ranges::transform(contents.witnesses, graphs.begin(), &ColouredGraph::graph);
  return graphs;
}

/// Throws unless every graph matches the track's n and k, where those are given.
void require_sizes(const GraphList& graphs, const std::filesystem::path& file, const Settings& track) {
  for (const std::string_view key : {"n", "k"}) {
    if (!track.has(key)) continue;
    const std::int64_t wanted = track.integer(key, 0, pairs_of(max_vertices));
    for (const Graph& graph : graphs)
      if (const int size = key == "n" ? graph.vertices : graph.edge_count(); size != wanted)
        throw InputError{ErrorCode::dimension_mismatch, formatted("{}: the graph {} has {}={}, not {}", file.native(),
                                                                  to_graph6(graph), key, size, wanted)};
  }
}

GraphList graphs_of(const Instance& instance) {
  if (const auto* graphs = std::get_if<GraphList>(&instance)) return *graphs;
  const auto* sweep = std::get_if<Sweep>(&instance);
  if (sweep == nullptr)
    throw InputError{ErrorCode::unsupported, "a search for classes has no graphs to write until it is solved"};
  if (sweep->ranks.count > max_listed)
    throw InputError{ErrorCode::limit_exceeded, formatted("the file would be past the limit of {} graphs", max_listed)};
  GraphList graphs(sweep->ranks.count);
  for (std::size_t index = 0; index < graphs.size(); ++index)
    graphs[index] = sweep->family.graph_at(sweep->ranks.first + index);
  return graphs;
}

}  // namespace

std::vector<SettingSpec> input_keys() {
  return {{"n", "", "the vertices of a residue file's graphs, if its name does not say"},
          {"k", "", "their edges"},
          {.key = "sums", .help = "a sha256sum-style list that must vouch for each input", .names_file = true}};
}

Instance read_instance(std::span<const std::filesystem::path> files, const Settings& track) {
  GraphList all;
  for (const std::filesystem::path& file : files) {
    Instance instance = read_one(file, track);
    const auto* graphs = std::get_if<GraphList>(&instance);
    if (graphs == nullptr) {
      if (files.size() == 1 && !track.has("n") && !track.has("k")) return instance;
      throw InputError{ErrorCode::conflicting_options,
                       formatted("{} is a whole instance, so it goes with no other input, n or k", file.native())};
    }
    require_sizes(*graphs, file, track);
    if (all.size() + graphs->size() > max_listed)
      throw InputError{ErrorCode::limit_exceeded, formatted("the inputs are past the limit of {} graphs", max_listed)};
    all.insert(all.end(), graphs->begin(), graphs->end());
  }
  return all;
}

std::string instance_text(const Instance& instance) {
  return std::visit([](const auto& kind) { return text_of_kind(kind); }, instance);
}

void write_instance_file(const Instance& instance, const std::filesystem::path& file) {
  const FileKind kind = kind_of(file);
  if (kind == FileKind::text) return write_file(file, instance_text(instance));
  if (kind == FileKind::graph6) return write_graph6_file(graphs_of(instance), file);
  if (kind == FileKind::residue) return write_residue_file(graphs_of(instance), file);
  throw InputError{ErrorCode::unsupported, formatted("{} is for coloured graphs, which 'solve' writes", file.native())};
}

void read_version(TextReader& reader) {
  reader.expect_version(reader.integer("the format's version", 0, INT64_MAX), /*known=*/1);
}

void write_graph6_file(std::span<const Graph> graphs, const std::filesystem::path& file) {
  if (!has_sparse6_name(file)) return write_file(file, text_of_kind(graphs));
  std::string text = graphs.empty() ? formatted("{}\n", sparse6_header) : "";
  for (const Graph& graph : graphs) text += to_sparse6(graph) + '\n';
  write_file(file, text);
}

Graph graph_in(std::string_view word, const TextReader& reader) {
  for (const std::string_view header : {graph6_header, sparse6_header})
    if (word.starts_with(header)) word.remove_prefix(header.size());
  try {
    return from_graph6(word);
  } catch (const InputError& error) {
    reader.fail(error.code, error.what());
  }
}

}  // namespace seedjudge::census
