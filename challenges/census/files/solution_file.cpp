#include "challenges/census/files/solution_file.hpp"

#include <charconv>
#include <utility>

#include "challenges/census/files/drawing.hpp"
#include "challenges/census/files/instance_file.hpp"
#include "challenges/census/files/published_files.hpp"
#include "challenges/census/files/witnesses.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::census {

void check_solution_name(const Instance& instance, const std::filesystem::path& file) {
  if (kind_of(file) == FileKind::witnesses) check_witness_file_fits(instance);
}

Solution read_solution_file(const Instance& instance, const std::filesystem::path& file) {
  if (kind_of(file) != FileKind::witnesses) return parse_solution(instance, file);
  return solution_from_witnesses(instance, file);
}

void write_solution_file(const Solution& solution, const std::filesystem::path& file, const Context& context) {
  const FileKind format = kind_of(file);
  if (format == FileKind::witnesses) return write_witness_file(witnesses_counted(solution, context), file);
  if (format == FileKind::residue) return write_residue_file({}, file);  // No graph is ever left undecided.
  if (format == FileKind::graph6) {
    GraphList graphs;
    std::ranges::transform(witnesses_shown(solution), std::back_inserter(graphs), &ColouredGraph::graph);
    return write_graph6_file(graphs, file);
  }
  OutputFile out{file};
  if (format == FileKind::svg)
    out.write(draw_witnesses(witnesses_shown(solution)));
  else
    print_solution(solution, [&](std::string_view text) { out.write(text); });
  out.commit();
}

namespace {

using Write = std::function<void(std::string_view)>;

constexpr std::string_view solution_header = "census-solution";

std::string colour_line(std::string line, const Colouring& colours) {
  for (const int colour : colours) line.append(1, ' ').append(std::to_string(colour));
  return line + '\n';
}

void print_kind(const SweepResult& result, const Write& write) {
  for (std::size_t chunk = 0; chunk < result.chunks.size(); ++chunk) {
    const ChunkRecord& record = result.chunks[chunk];
    write(formatted("chunk {} {} {:016x}\n", chunk, record.tally.count, record.tally.digest));
    for (const Witness& witness : record.witnesses)
      write(colour_line(formatted("witness {}", witness.rank), witness.colours));
  }
}

void print_kind(const ClassList& list, const Write& write) {
  if (list.is_labelled) write("labelled\n");
  for (const auto& [graph, colours] : list.graphs) write(colour_line(to_graph6(graph), colours));
}

void print_kind(const Answers& answers, const Write& write) {
  for (const auto& [graph, decision] : answers) {
    std::string line = to_graph6(graph);
    if (!decision.colouring) {
      line += decision.clique.empty() ? " uncolourable" : " clique";
      for (const Edge edge : decision.clique) line += formatted(" {}", name_of(edge));
    }
    write(colour_line(line, decision.colouring.value_or(Colouring{})));
  }
}

/// Goes through the lines that follow the header, which a file written by hand may leave out.
class SolutionLines {
 public:
  explicit SolutionLines(const std::filesystem::path& file) : reader{file, '#'} {}

  bool next() {
    if (!reader.next_filled_line()) return false;
    first_word = reader.word();
    if (lower_case(first_word) != solution_header || std::exchange(has_header_, true)) return true;
    read_version(reader);
    reader.expect_line_end("the version");
    return next();
  }
  [[nodiscard]] bool begins_with(std::string_view keyword) const { return lower_case(first_word) == keyword; }

  /// Counts one more witness against the limit.
  void admit() {
    if (++listed_ > max_listed)
      reader.fail(ErrorCode::limit_exceeded, formatted("the file is past the limit of {} witnesses", max_listed));
  }

  /// Parses the colours from `word` to the end of the line. Brackets and commas are ignored, so that a list such as [0,
  /// 1, 2] is accepted.
  Colouring colours_from(std::string_view word) {
    Colouring colours;
    for (; !word.empty(); word = reader.word())
      while (!word.empty()) {
        const std::string_view digits = word.substr(0, word.find_first_of("[],"));
        word.remove_prefix(std::min(word.size(), digits.size() + 1));
        if (digits.empty()) continue;
        const auto colour = parse_whole(digits);
        if (!colour || *colour < 0 || *colour > UINT8_MAX)
          reader.fail(ErrorCode::bad_number,
                      formatted("expected a colour, which is a whole number below n, found {}", quote(digits)));
        if (colours.size() == pairs_of(max_vertices))
          reader.fail(ErrorCode::limit_exceeded, "there are more colours than any graph has edges");
        colours.push_back(static_cast<std::uint8_t>(*colour));
      }
    return colours;
  }

  std::vector<Edge> edges() {
    std::vector<Edge> edges;
    for (std::string_view word = reader.word(); !word.empty(); word = reader.word()) {
      const std::size_t dash = std::min(word.find('-'), word.size() - 1);
      const auto a = parse_number<std::uint8_t>(word.substr(0, dash));
      const auto b = parse_number<std::uint8_t>(word.substr(dash + 1));
      if (!a || !b)
        reader.fail(ErrorCode::bad_syntax, formatted("expected an edge such as 2-5, found {}", quote(word)));
      if (edges.size() == pairs_of(max_vertices))
        reader.fail(ErrorCode::limit_exceeded, "there are more edges than any graph has");
      edges.push_back({std::min(*a, *b), std::max(*a, *b)});
    }
    if (edges.empty()) reader.fail(ErrorCode::missing_value, "the clique has no edges");
    return edges;
  }

  TextReader reader;
  std::string_view first_word;

 private:
  bool has_header_ = false;
  std::uint64_t listed_ = 0;
};

std::uint64_t read_digest(TextReader& reader) {
  const std::string_view word = reader.word();
  std::uint64_t digest = 0;
  const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), digest, /*base=*/16);
  if (status != std::errc{} || end != word.data() + word.size())
    reader.fail(ErrorCode::bad_syntax, formatted("expected a digest of up to 16 hex digits, found {}", quote(word)));
  return digest;
}

/// What follows the word "chunk".
Tally read_chunk_line(TextReader& reader, std::size_t expected, std::size_t chunks) {
  const std::size_t chunk = reader.integer("a chunk's number", 0, max_chunks);
  if (chunk >= chunks) reader.fail(ErrorCode::out_of_range, formatted("there is no chunk {} of {}", chunk, chunks));
  if (chunk != expected)
    reader.fail(ErrorCode::bad_syntax, formatted("expected chunk {}, found chunk {}", expected, chunk));
  const std::uint64_t count = reader.integer("a count", 0, max_rank);
  const std::uint64_t digest = read_digest(reader);
  reader.expect_line_end("the digest");
  return {count, digest};
}

Solution parse_kind(const Sweep& sweep, SolutionLines& lines) {
  TextReader& reader = lines.reader;
  SweepResult result{sweep};
  while (lines.next()) {
    if (lines.begins_with("witness") && !result.chunks.empty()) {
      lines.admit();
      const std::uint64_t rank = reader.integer("a rank", 0, max_rank);
      result.chunks.back().witnesses.push_back({rank, lines.colours_from(reader.word())});
      continue;
    }
    if (!lines.begins_with("chunk"))
      reader.fail(ErrorCode::bad_syntax,
                  formatted("expected 'chunk', or 'witness' after one, found {}", quote(lines.first_word)));
    result.chunks.push_back({read_chunk_line(reader, result.chunks.size(), sweep.chunk_count())});
  }
  return result;
}

Solution parse_kind(const ClassSearch& search, SolutionLines& lines) {
  std::vector<ColouredGraph> graphs;
  bool is_labelled = false;
  while (lines.next()) {
    if (lines.begins_with("labelled") && graphs.empty()) {
      lines.reader.expect_line_end("'labelled'");
      is_labelled = true;
      continue;
    }
    lines.admit();
    const Graph graph = graph_in(lines.first_word, lines.reader);
    graphs.push_back({graph, lines.colours_from(lines.reader.word())});
  }
  return class_list_of(search, std::move(graphs), is_labelled);
}

Solution parse_kind(const GraphList& graphs, SolutionLines& lines) {
  Answers answers;
  while (lines.next()) {
    if (answers.size() == graphs.size())
      lines.reader.fail(ErrorCode::trailing_data, formatted("there are only {} graphs to answer", graphs.size()));
    Answer answer{graphs[answers.size()]};
    // A graph begins with a header, sparse6's colon or a graph6 character. Colours begin with a digit or a bracket.
    const bool is_keyword = lines.begins_with("clique") || lines.begins_with("uncolourable");
    if (!is_keyword && lines.first_word[0] >= ':' && lines.first_word[0] != '[') {
      answer.graph = graph_in(lines.first_word, lines.reader);
      lines.first_word = lines.reader.word();
    }
    if (lines.begins_with("clique"))
      answer.decision.clique = lines.edges();
    else if (lines.begins_with("uncolourable"))
      lines.reader.expect_line_end("'uncolourable'");
    else
      answer.decision.colouring = lines.colours_from(lines.first_word);
    answers.push_back(std::move(answer));
  }
  return answers;
}

}  // namespace

void print_solution(const Solution& solution, const Write& write) {
  write(formatted("{} 1\n", solution_header));
  std::visit([&](const auto& kind) { print_kind(kind, write); }, solution);
}

Solution parse_solution(const Instance& instance, const std::filesystem::path& file) {
  SolutionLines lines{file};
  return std::visit([&](const auto& kind) { return parse_kind(kind, lines); }, instance);
}

}  // namespace seedjudge::census
