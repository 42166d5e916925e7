#include "challenges/hypergraph/files/formats.hpp"

#include <algorithm>
#include <array>

#include "common/error.hpp"
#include "common/files/file_name.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::hypergraph {
namespace {

struct FormatNames {
  Format format;
  std::string_view key;
  std::string_view title;
  std::array<std::string_view, 2> extensions;
};

constexpr std::array<FormatNames, 4> formats{{{Format::hmetis, "hmetis", "an hMETIS hypergraph", {".hgr", ".hmetis"}},
                                              {Format::metis, "metis", "a METIS graph", {".graph", ".metis"}},
                                              {Format::patoh, "patoh", "a PaToH hypergraph", {".u", ".patoh"}},
                                              {Format::mtx, "mtx", "a Matrix Market matrix", {".mtx", ".mm"}}}};

const FormatNames& names_of(Format format) { return formats[static_cast<std::size_t>(format)]; }

/// Returns the first few words of the first non-blank line, in lower case, each followed by one space.
std::string opening_of(TextReader text) {
  constexpr int enough_words = 8;
  constexpr std::size_t enough_letters = 32;
  std::string opening;
  if (!text.next_filled_line()) return opening;
  for (int word = 0; word < enough_words && !text.at_line_end(); ++word)
    opening += lower_case(text.word().substr(0, enough_letters)) + ' ';
  return opening;
}

TextReader without_comments(TextReader text) {
  text.set_comment('%');
  return text;
}

bool has_market_banner(const TextReader& text) {
  const std::string opening = opening_of(text);
  return opening.starts_with("%%matrixmarket") || opening.starts_with("%matrixmarket");
}

/// Guesses the format from the first line, to choose which error to report for a file that fits no format.
Format likeliest_format(const TextReader& text) {
  const std::string header = opening_of(without_comments(text));
  if (std::ranges::count(header, ' ') < 4) return Format::hmetis;
  return header.starts_with("0 ") || header.starts_with("1 ") ? Format::patoh : Format::metis;
}

/// Recognises common formats that are not supported, and returns a name for the error message.
std::optional<std::string_view> foreign_format(const TextReader& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 16> marks{{{"p cnf ", "a DIMACS formula"},
                                                                                 {"p ", "a DIMACS graph"},
                                                                                 {"c ", "a DIMACS file"},
                                                                                 {"graph [", "a GML graph"},
                                                                                 {"creator ", "a GML graph"},
                                                                                 {"graph ", "a GML or DOT graph"},
                                                                                 {"digraph ", "a DOT graph"},
                                                                                 {"strict ", "a DOT graph"},
                                                                                 {"<", "XML, such as GraphML"},
                                                                                 {"{", "JSON"},
                                                                                 {"[", "JSON"},
                                                                                 {"*vertices ", "a Pajek network"},
                                                                                 {"ucla ", "a Bookshelf netlist"},
                                                                                 {"$meshformat ", "a Gmsh mesh"},
                                                                                 {">>graph6<<", "a graph6 file"},
                                                                                 {">>sparse6<<", "a sparse6 file"}}};
  const std::string opening = opening_of(without_comments(text));
  for (const auto& [mark, title] : marks)
    if (opening.starts_with(mark)) return title;
  return std::nullopt;
}

bool has_two_words_on_every_line(TextReader text) {
  text.set_comment(opening_of(text).starts_with('#') ? '#' : '%');
  std::size_t lines = 0;
  for (; text.next_filled_line(); ++lines)
    if (text.word().empty() || text.word().empty() || !text.at_line_end()) return false;
  return lines > 2;
}

/// Detects a METIS graph whose header has a wrong number of edges, and which was therefore parsed as hMETIS. Its edges
/// are then the adjacency lists of an undirected graph, and its remaining nodes are unused.
bool lists_neighbours(const Hypergraph& graph) {
  if (graph.edge_count() == 0 || graph.node_count() <= graph.edge_count()) return false;
  for (EdgeId edge = 0; edge < graph.edge_count(); ++edge)
    if (!std::ranges::equal(graph.pins[edge], graph.incident[edge]) ||
        std::ranges::binary_search(graph.pins[edge], edge))
      return false;
  return true;
}

/// Parses one file in several formats. The text is loaded only once, because the file may be a pipe.
class Readings {
 public:
  Readings(const std::filesystem::path& file, MatrixModel model, ThreadPool& threads)
      : text_{InputFile{file, &threads}, /*comment=*/std::nullopt}, model_{model}, threads_{threads} {}

  [[nodiscard]] Hypergraph as_stated(Format stated) const try { return as(stated); } catch (const FormatError& error) {
    for (const FormatNames& other : formats) {
      if (other.format == stated) continue;
      if (other.format == Format::mtx ? has_market_banner(text_) : attempt(other.format).has_value())
        throw FormatError{ErrorCode::wrong_format,
                          formatted("{} (it is not {} but {}, so give format={})", error.what(), title_of(stated),
                                    other.title, other.key),
                          error.file, error.line};
    }
    refuse_if_foreign();
    throw;
  }

  [[nodiscard]] Hypergraph by_content() const {
    if (has_market_banner(text_)) return as(Format::mtx);
    std::optional<std::pair<Format, Hypergraph>> found;
    for (const Format format : {Format::hmetis, Format::metis, Format::patoh}) {
      auto graph = attempt(format);
      if (!graph) continue;
      if (found && found->second != *graph)
        text_.fail_file(ErrorCode::ambiguous_format,
                        formatted("it reads both as {} and as {}, so give format={} or format={}",
                                  described(found->first, found->second), described(format, *graph),
                                  names_of(found->first).key, names_of(format).key));
      found = {format, std::move(*graph)};
    }
    if (!found) return as_likeliest();
    if (found->first == Format::hmetis && (lists_neighbours(found->second) || is_metis_without_repeats(text_)))
      return as_or_remark(Format::metis, "it was taken for a METIS graph; if it is an hMETIS file, give format=hmetis");
    return std::move(found->second);
  }

 private:
  [[nodiscard]] Hypergraph as(Format format) const {
    if (format == Format::hmetis) return read_hmetis(text_);
    if (format == Format::metis) return read_metis(text_);
    return format == Format::patoh ? read_patoh(text_) : read_matrix(text_, model_, threads_);
  }

  [[nodiscard]] std::optional<Hypergraph> attempt(Format format) const try {
    return as(format);
  } catch (const FormatError&) {
    return std::nullopt;
  }

  [[nodiscard]] Hypergraph as_or_remark(Format format, std::string_view remark) const try {
    return as(format);
  } catch (const FormatError& error) {
    throw with_remark(error, remark);
  }

  /// For a file that fits no format, throws the error of the format that it most resembles.
  [[nodiscard]] Hypergraph as_likeliest() const {
    refuse_if_foreign();
    if (counts_from_zero_as_metis(text_)) return as(Format::metis);
    const Format format = likeliest_format(text_);
    return as_or_remark(format, has_two_words_on_every_line(text_)
                                    ? "a list of edges needs the hMETIS header 'EDGES NODES', and nodes counted from 1"
                                    : formatted("it was taken for {}; format= names another", title_of(format)));
  }

  void refuse_if_foreign() const {
    if (const auto title = foreign_format(text_))
      text_.fail_file(ErrorCode::wrong_format,
                      formatted("it seems to be {}; convert it to hMETIS, METIS, PaToH or Matrix Market", *title));
  }

  static FormatError with_remark(const FormatError& error, std::string_view remark) {
    return FormatError{error, formatted("{} ({})", error.what(), remark)};
  }

  static std::string described(Format format, const Hypergraph& graph) {
    return formatted("{} of {} nodes and {} edges", title_of(format), graph.node_count(), graph.edge_count());
  }

  TextReader text_;
  MatrixModel model_;
  ThreadPool& threads_;
};

}  // namespace

std::vector<std::string> format_keys() {
  std::vector<std::string> keys;
  keys.reserve(formats.size());
  for (const FormatNames& names : formats) keys.emplace_back(names.key);
  return keys;
}

std::string_view title_of(Format format) { return names_of(format).title; }

std::optional<Format> format_by_name(const std::filesystem::path& file) {
  const std::string extension = uncompressed_extension(file);
  for (const FormatNames& names : formats)
    if (std::ranges::count(names.extensions, extension) > 0) return names.format;
  return std::nullopt;
}

Hypergraph read_hypergraph(const std::filesystem::path& file, std::optional<Format> stated, MatrixModel model,
                           ThreadPool& threads) {
  const Readings readings{file, model, threads};
  return stated ? readings.as_stated(*stated) : readings.by_content();
}

}  // namespace seedjudge::hypergraph
