#include <atomic>
#include <exception>
#include <limits>
#include <map>
#include <vector>

#include "challenges/sparse/files/assemble.hpp"
#include "challenges/sparse/files/market_file.hpp"
#include "challenges/sparse/files/market_number.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::sparse {
namespace {

enum class Field { real, integer, unsigned_integer, pattern };
enum class Symmetry { general, symmetric, skew };

struct MarketHeader {
  bool is_array;
  Field field;
  Symmetry symmetry;
  Index rows;
  Index cols;
  std::uint64_t listed;  ///< The number of lines of data.
};

template <class Meaning>
Meaning take_keyword(TextReader& text, std::string_view what, const std::map<std::string, Meaning>& meanings) {
  const std::string word = lower_case(text.word());
  if (word == "complex") text.fail(ErrorCode::unsupported, "complex matrices are not supported");
  if (word.empty()) text.fail(ErrorCode::bad_header, formatted("the banner's {} is missing", what));
  if (meanings.contains(word)) return meanings.at(word);
  std::vector<std::string> choices(meanings.size());
  std::ranges::transform(meanings, choices.begin(), [](const auto& meaning) { return meaning.first; });
  text.fail(ErrorCode::unknown_choice, unknown_name(what, word, choices));
}

/// Guesses the format of a file that begins with the word `first` instead of a banner, as a hint for the error message.
std::string_view other_format_of(TextReader text, std::string_view first) {
  // The third line of a Harwell-Boeing file begins with a type, such as RUA.
  const std::string type = text.next_line() && text.next_line() ? lower_case(text.word()) : "";
  if (type.size() == 3 && type.find_first_of("rcipq") == 0 && type.find_first_of("suhzr", 1) == 1 &&
      type.find_first_of("ae", 2) == 2)
    return "; this is a Harwell-Boeing or Rutherford-Boeing file, which must be converted to Matrix Market";
  return first.find_first_of("0123456789#") == 0 ? "; an edge list or a table needs one, and a line of sizes" : "";
}

MarketHeader read_banner(TextReader& text) {
  constexpr std::string_view example = "'%%MatrixMarket matrix coordinate real general'";
  if (!text.next_filled_line())
    text.fail_file(ErrorCode::empty_file, formatted("the file is empty; it must begin like {}", example));
  const std::string_view first = text.word();
  if (const std::string word = lower_case(first); word != "%%matrixmarket" && word != "%matrixmarket")
    text.fail(ErrorCode::wrong_format, formatted("found {} in place of a banner such as {}{}", quote(first), example,
                                                 other_format_of(text, first)));
  take_keyword<bool>(text, "object", {{"matrix", true}});
  const MarketHeader header{take_keyword<bool>(text, "format", {{"coordinate", false}, {"array", true}}),
                            take_keyword<Field>(text, "field",
                                                {{"real", Field::real},
                                                 {"double", Field::real},
                                                 {"float", Field::real},
                                                 {"integer", Field::integer},
                                                 {"unsigned-integer", Field::unsigned_integer},
                                                 {"pattern", Field::pattern}}),
                            take_keyword<Symmetry>(text, "symmetry",
                                                   {{"general", Symmetry::general},
                                                    {"symmetric", Symmetry::symmetric},
                                                    {"hermitian", Symmetry::symmetric},
                                                    {"skew-symmetric", Symmetry::skew},
                                                    {"skew-hermitian", Symmetry::skew}})};
  text.expect_line_end("the banner");
  if (header.is_array && header.field == Field::pattern)
    text.fail(ErrorCode::bad_header, "an array cannot be a pattern");
  if (header.field == Field::unsigned_integer && header.symmetry == Symmetry::skew)
    text.fail(ErrorCode::bad_header, "a matrix of unsigned integers cannot be skew-symmetric");
  return header;
}

MarketHeader read_header(TextReader& text) {
  MarketHeader header = read_banner(text);
  text.set_comment('%');
  if (!text.next_filled_line()) text.fail_file(ErrorCode::truncated, "the file ends before the line of sizes");
  header.rows = text.integer("the number of rows", 0, max_dimension);
  header.cols = text.integer("the number of columns", 0, max_dimension);
  if (header.symmetry != Symmetry::general && header.rows != header.cols)
    text.fail(ErrorCode::dimension_mismatch,
              formatted("a symmetric matrix must be square, but its dimensions are {} x {}", header.rows, header.cols));
  if (header.is_array) {
    const std::uint64_t all = std::uint64_t{header.rows} * header.cols;
    if (all > max_entries)
      text.fail(ErrorCode::limit_exceeded,
                formatted("an array of {} entries is past the limit of {}", all, max_entries));
    header.listed = header.symmetry == Symmetry::general     ? all
                    : header.symmetry == Symmetry::symmetric ? (all + header.rows) / 2
                                                             : (all - header.rows) / 2;
  } else {
    header.listed = text.integer("the number of entries", 0, max_entries);
  }
  text.expect_line_end("the sizes");
  return header;
}

template <class T>
[[gnu::always_inline]] inline T take_value(TextReader& text, Field field) {
  if (field == Field::pattern) return 1;
  if (const auto whole = text.digits(0, std::int64_t{1} << std::numeric_limits<T>::digits))
    return static_cast<T>(*whole);
  return field == Field::real ? take_real<T>(text) : take_integer<T>(text, field == Field::integer);
}

[[gnu::always_inline]] inline Index take_index(TextReader& text, std::string_view what, Index count) {
  if (const auto index = text.digits(1, count)) return *index - 1;
  if (text.digits(0, 0))
    text.fail(ErrorCode::out_of_range, formatted("{} is '0', but Matrix Market counts from 1", what));
  return text.integer(what, 1, count) - 1;
}

template <class T>
T mirrored(T value, Symmetry symmetry) {
  return symmetry == Symmetry::skew ? -value : value;
}

/// Reads the lines after the header in pieces, with read_line(piece, items) for each, and checks their number.
template <class Item, class ReadLine>
std::vector<std::vector<Item>> read_lines(const TextReader& text, const MarketHeader& header, ThreadPool& threads,
                                          ReadLine read_line) {
  constexpr std::size_t piece_bytes = 1 << 20;
  std::vector<TextReader> pieces = text.split_rest(piece_bytes);
  std::vector<std::vector<Item>> items(pieces.size());
  std::vector<std::exception_ptr> faults(pieces.size());
  std::atomic<std::uint64_t> total = 0;
  std::atomic<std::size_t> faulty = pieces.size();
  const double lines_per_byte = static_cast<double>(header.listed) / static_cast<double>(text.bytes_left() + 1);
  threads.run(pieces.size(), [&](std::size_t index) {
    if (index > faulty) return;
    try {
      // Local copies avoid false sharing between the threads.
      TextReader piece = pieces[index];
      std::vector<Item> read;
      read.reserve(std::min(1.25 * lines_per_byte, 0.5) * piece.bytes_left());
      std::uint64_t lines = 0;
      for (; piece.next_filled_line(); ++lines) {
        read_line(piece, read);
        piece.expect_line_end("the entry");
      }
      total += lines;
      items[index] = std::move(read);
    } catch (const FormatError&) {
      faults[index] = std::current_exception();
      faulty = index;
    }
  });
  for (const std::exception_ptr& fault : faults)
    if (fault) std::rethrow_exception(fault);
  const bool may_list_both = total > header.listed && header.symmetry != Symmetry::general;
  if (total != header.listed)
    text.fail(ErrorCode::count_mismatch,
              formatted("the sizes call for {} entries, but the file has {}{}", header.listed, total.load(),
                        may_list_both ? "; if it lists both triangles, make the banner say general" : ""));
  return items;
}

/// Whether a symmetric file lists entries on both sides of the diagonal. In `pieces`, each listed entry off the
/// diagonal is followed by its mirror image.
template <class T>
bool lists_both_sides(const std::vector<std::vector<Triple<T>>>& pieces) {
  bool below = false;
  bool above = false;
  for (const auto& piece : pieces)
    for (std::size_t at = 0; at < piece.size(); at += piece[at].row == piece[at].column ? 1 : 2) {
      below |= piece[at].row > piece[at].column;
      above |= piece[at].row < piece[at].column;
    }
  return below && above;
}

/// Rejects a symmetric file that lists both (i, j) and (j, i), because they could mean one value or two to be added.
void refuse_mirror_images(TextReader text, const MarketHeader& header) {
  struct Listed {
    std::pair<Index, Index> position;  ///< In the lower triangle.
    std::size_t line;
    bool is_above;
  };
  std::vector<Listed> entries;
  while (text.next_filled_line()) {
    const Index row = take_index(text, "the row", header.rows);
    const Index column = take_index(text, "the column", header.cols);
    entries.push_back({{std::max(row, column), std::min(row, column)}, text.line_number(), row < column});
  }
  std::ranges::sort(entries, {}, [](const Listed& entry) { return std::pair{entry.position, entry.line}; });
  const auto first = std::ranges::adjacent_find(entries, [](const Listed& one, const Listed& next) {
    return one.position == next.position && one.is_above != next.is_above;
  });
  if (first != entries.end())
    text.fail_at(ErrorCode::duplicate, first[1].line,
                 formatted("this entry mirrors that of line {}, but a symmetric file lists one "
                           "triangle; if it lists both triangles, make the banner say general",
                           first->line));
}

template <class T>
Matrix read_coordinates(const TextReader& text, const MarketHeader& header, Repeats repeats, ThreadPool& threads) {
  auto pieces = read_lines<Triple<T>>(text, header, threads, [header](TextReader& line, auto& triples) {
    const Index row = take_index(line, "the row", header.rows);
    const Index column = take_index(line, "the column", header.cols);
    const T value = take_value<T>(line, header.field);
    if (header.symmetry == Symmetry::skew && row == column && value != 0)
      line.fail(ErrorCode::inconsistent, "the diagonal of a skew-symmetric matrix must be zero");
    triples.push_back({row, column, value});
    if (header.symmetry != Symmetry::general && row != column)
      triples.push_back({column, row, mirrored(value, header.symmetry)});
  });
  if (header.symmetry != Symmetry::general && lists_both_sides(pieces)) refuse_mirror_images(text, header);
  return assemble(header.rows, header.cols, std::move(pieces), repeats, text.file_name(), threads);
}

/// Stores column-major values, starting at (row, column), in a row-major matrix. It writes a row at a time, which suits
/// the cache.
template <class T>
void place_by_rows(std::span<const T> values, Index row, Index column, const Draft<T>& dense) {
  const Index rows = dense.shape.rows;
  for (std::size_t first = 0; first < std::min<std::size_t>(rows, values.size()); ++first) {
    T* out = &dense.values[row * dense.shape.cols + column];
    for (std::size_t at = first; at < values.size(); at += rows) *out++ = values[at];
    if (++row == rows) row = 0, ++column;
  }
}

template <class T>
Matrix read_array(const TextReader& text, const MarketHeader& header, ThreadPool& threads) {
  const auto pieces = read_lines<T>(text, header, threads, [field = header.field](TextReader& line, auto& values) {
    values.push_back(take_value<T>(line, field));
  });
  const Draft<T> draft{{Layout::dense, precision_of<T>, header.rows, header.cols, header.rows * header.cols},
                       text.file_name()};
  const auto top_of = [&](Index column) {
    return header.symmetry == Symmetry::general ? 0 : header.symmetry == Symmetry::skew ? column + 1 : column;
  };
  // The row and column at which each piece starts.
  std::vector<std::pair<Index, Index>> starts;
  for (Index row = top_of(0), column = 0; const auto& piece : pieces) {
    starts.emplace_back(row, column);
    for (row += piece.size(); row >= header.rows && column + 1 < header.cols;) row += top_of(++column) - header.rows;
  }
  threads.run(pieces.size(), [&](std::size_t index) {
    auto [row, column] = starts[index];
    if (header.symmetry == Symmetry::general) return place_by_rows<T>(pieces[index], row, column, draft);
    for (const T value : pieces[index]) {
      draft.values[column * header.cols + row] = mirrored(value, header.symmetry);
      draft.values[row * header.cols + column] = value;
      if (++row == header.rows) row = top_of(++column);
    }
  });
  return draft.finish();
}

Matrix read_entries(const TextReader& text, const MarketHeader& header, Precision precision, Repeats repeats,
                    ThreadPool& threads) {
  return with_value_type(precision, [&]<class T>(T) {
    return header.is_array ? read_array<T>(text, header, threads) : read_coordinates<T>(text, header, repeats, threads);
  });
}

}  // namespace

Matrix read_market(InputFile file, Precision precision, ThreadPool& threads) {
  return read_market(TextReader{std::move(file), /*comment=*/std::nullopt}, precision, threads);
}

Matrix read_market(TextReader text, Precision precision, ThreadPool& threads) {
  const MarketHeader header = read_header(text);
  return read_entries(text, header, precision, header.field == Field::real ? Repeats::summed : Repeats::summed_exactly,
                      threads);
}

Matrix read_market_answer(InputFile file, const Shape& expected, ThreadPool& threads) {
  TextReader text{std::move(file), /*comment=*/std::nullopt};
  const MarketHeader header = read_header(text);
  if (header.rows != expected.rows || header.cols != expected.cols)
    return {Shape{Layout::csr, expected.precision, header.rows, header.cols, static_cast<Index>(header.listed)}};
  return read_entries(text, header, expected.precision, Repeats::kept, threads);
}

}  // namespace seedjudge::sparse
