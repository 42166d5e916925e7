#include <atomic>
#include <charconv>
#include <cmath>
#include <exception>
#include <vector>

#include "challenges/sparse/assemble.hpp"
#include "challenges/sparse/market_file.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::sparse {
namespace {

enum class Field { real, integer, pattern };
enum class Symmetry { general, symmetric, skew };

struct MarketHeader {
  bool is_array;
  Field field;
  Symmetry symmetry;
  Index rows;
  Index cols;
  std::uint64_t listed;  ///< The number of lines of data.
};

std::size_t take_keyword(TextReader& text, std::string_view what, const std::vector<std::string>& choices) {
  const std::string word = lower_case(text.word());
  if (word == "complex" || word == "hermitian") text.fail(concat(word, " matrices are not supported"));
  if (word.empty()) text.fail(concat("the banner's ", what, " is missing"));
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) text.fail(unknown_name(what, word, choices));
  return found - choices.begin();
}

MarketHeader read_banner(TextReader& text) {
  constexpr std::string_view example = "'%%MatrixMarket matrix coordinate real general'";
  if (!text.next_filled_line()) text.fail_file(concat("the file is empty; it must begin like ", example));
  const std::string_view first = text.word();
  if (const std::string word = lower_case(first); word != "%%matrixmarket" && word != "%matrixmarket")
    text.fail(concat("found ", quote(first), " in place of a banner such as ", example));
  take_keyword(text, "object", {"matrix"});
  const MarketHeader header{
      take_keyword(text, "format", {"coordinate", "array"}) == 1,
      static_cast<Field>(take_keyword(text, "field", {"real", "integer", "pattern"})),
      static_cast<Symmetry>(take_keyword(text, "symmetry", {"general", "symmetric", "skew-symmetric"}))};
  text.expect_line_end("the banner");
  if (header.is_array && header.field == Field::pattern) text.fail("an array cannot be a pattern");
  return header;
}

MarketHeader read_header(TextReader& text) {
  MarketHeader header = read_banner(text);
  text.set_comment('%');
  if (!text.next_filled_line()) text.fail_file("the file ends before the line of sizes");
  header.rows = text.integer("the number of rows", 0, max_dimension);
  header.cols = text.integer("the number of columns", 0, max_dimension);
  if (header.symmetry != Symmetry::general && header.rows != header.cols)
    text.fail(concat("a symmetric matrix must be square, but its dimensions are ", header.rows, " x ", header.cols));
  if (header.is_array) {
    const std::uint64_t all = std::uint64_t{header.rows} * header.cols;
    if (all > max_entries) text.fail(concat("an array of ", all, " entries is past the limit of ", max_entries));
    header.listed = header.symmetry == Symmetry::general     ? all
                    : header.symmetry == Symmetry::symmetric ? (all + header.rows) / 2
                                                             : (all - header.rows) / 2;
  } else {
    header.listed = text.integer("the number of entries", 0, max_entries);
  }
  text.expect_line_end("the sizes");
  return header;
}

/// For a number that is out of a type's range, whether it is too near zero and not too large.
bool underflows(std::string_view number) {
  const std::string_view digits = number.substr(0, number.find_first_of("eE"));
  const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
  const auto leading = static_cast<std::int64_t>(digits.find_first_of("123456789"));
  std::string_view power = number.substr(std::min(digits.size() + 1, number.size()));
  if (power.starts_with('+')) power.remove_prefix(1);
  std::int64_t exponent = 0;
  if (std::from_chars(power.begin(), power.end(), exponent).ec == std::errc::result_out_of_range)
    return power.starts_with('-');
  return exponent < leading - point;
}

template <class T>
T take_any_value(TextReader& text, Field field) {
  const std::string_view word = text.word();
  if (word.empty()) text.fail("the value is missing");
  const std::string_view number = word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  const auto refuse = [&](std::string_view why) { text.fail(concat("the value is ", quote(word), ", which ", why)); };
  if (field == Field::integer) {
    std::int64_t whole = 0;
    const auto [end, status] = std::from_chars(number.begin(), number.end(), whole);
    if (status != std::errc{} || end != number.end()) refuse("is not a whole number of 64 bits");
    return static_cast<T>(whole);
  }
  T value = 0;
  const auto [end, status] = std::from_chars(number.begin(), number.end(), value);
  if (status == std::errc::invalid_argument || end != number.end())
    refuse(end != number.end() && *end == ',' ? "is not a number; the decimal mark is a point" : "is not a number");
  if (status == std::errc::result_out_of_range) {
    if (!underflows(number)) refuse(concat("overflows ", name_of(precision_of<T>)));
    return number.starts_with('-') ? -T{0} : T{0};
  }
  if (!std::isfinite(value)) refuse("is not finite");
  return value;
}

template <class T>
[[gnu::always_inline]] inline T take_value(TextReader& text, Field field) {
  if (field == Field::pattern) return 1;
  if (const auto whole = text.digits(0, INT64_MAX)) return static_cast<T>(*whole);
  return take_any_value<T>(text, field);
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
      // Local copies keep the threads off each other's cache lines.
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
  if (total != header.listed)
    text.fail(concat("the sizes call for ", header.listed, " entries, but the file has ", total.load()));
  return items;
}

template <class T>
Matrix read_coordinates(const TextReader& text, const MarketHeader& header, Repeats repeats, ThreadPool& threads) {
  auto pieces = read_lines<Triple<T>>(text, header, threads, [header](TextReader& line, auto& triples) {
    const Index row = line.integer("the row", 1, header.rows) - 1;
    const Index column = line.integer("the column", 1, header.cols) - 1;
    const T value = take_value<T>(line, header.field);
    if (header.symmetry == Symmetry::skew && row == column && value != 0)
      line.fail("the diagonal of a skew-symmetric matrix must be zero");
    triples.push_back({row, column, value});
    if (header.symmetry != Symmetry::general && row != column)
      triples.push_back({column, row, mirrored(value, header.symmetry)});
  });
  return assemble(header.rows, header.cols, std::move(pieces), repeats, text.file_name(), threads);
}

/// Places values that run down the columns from a position on. Taking them a row at a time suits the cache.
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
  return read_entries(text, header, precision, Repeats::summed, threads);
}

Matrix read_market_answer(InputFile file, const Shape& expected, ThreadPool& threads) {
  TextReader text{std::move(file), /*comment=*/std::nullopt};
  const MarketHeader header = read_header(text);
  if (header.rows != expected.rows || header.cols != expected.cols)
    return {Shape{Layout::csr, expected.precision, header.rows, header.cols, static_cast<Index>(header.listed)}};
  return read_entries(text, header, expected.precision, Repeats::kept, threads);
}

}  // namespace seedjudge::sparse
