#include "challenges/kronecker/files/solution_file.hpp"

#include <algorithm>

#include "challenges/kronecker/files/triple_text.hpp"
#include "challenges/kronecker/table/products.hpp"
#include "common/error.hpp"
#include "common/files/file_name.hpp"
#include "common/output_file.hpp"
#include "common/system/compiler.hpp"
#include "common/system/memory.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::kronecker {
namespace {

constexpr std::string_view summary_mark = "kronecker-summary/1";
constexpr std::string_view csv_heading = "lambda,mu,nu,g\n";

Wide whole_number(std::string_view text, std::string_view what, const TextReader& reader) {
  const auto value = parse_whole(text);
  if (!value)
    reader.fail(ErrorCode::bad_number,
                formatted("{} is {}, which is not a whole number of at most 127 bits", what, quote(text)));
  return *value;
}

struct CsvRow {
  Triple triple;
  Wide value;
};

CsvRow parse_csv_row(std::string_view line, const Columns& columns, const TextReader& reader) {
  const auto [triple, value] = columns.triple_and_value_in(line, reader);
  return {triple, whole_number(value, "the coefficient", reader)};
}

std::string csv_field(Partition partition) { return formatted("\"[{}]\",", partition.text()); }

/// Returns an error message if the table is too large for CSV.
std::optional<std::string> csv_obstacle(const Layout& layout) {
  if (layout.partitions().size() <= max_csv_partitions) return std::nullopt;
  return formatted("CSV holds tables of up to {} partitions (n = 20), and this one has {}", max_csv_partitions,
                   layout.partitions().size());
}

TableAnswer read_table_csv(const TableJob& job, const Columns& columns, TextReader& reader) {
  const Layout& layout = *job.layout;
  if (const auto obstacle = csv_obstacle(layout)) reader.fail_file(ErrorCode::unsupported, *obstacle);
  std::vector<std::size_t> numbers(2 * layout.representatives().size());
  for (std::size_t at = 0; at < layout.members().size(); ++at) numbers[layout.members()[at]] = at;
  const Array<Wide> values = allocate_coefficients(triples_among(layout.partitions().size()));
  std::vector<bool> listed(values.size());
  EntryCounter counter{job};
  while (reader.next_filled_line()) {
    const std::string_view line = rest_of_line(reader);
    if (line.empty()) continue;
    const CsvRow row = parse_csv_row(line, columns, reader);
    if (!job.holds(row.triple))
      reader.fail(ErrorCode::wrong_instance, formatted("{} is not in the table {}", text_of(row.triple), job.track()));
    std::array<std::size_t, 3> sorted{};
    std::ranges::transform(row.triple, sorted.begin(), [&](Partition one) { return numbers[layout.member_of(one)]; });
    std::ranges::sort(sorted);
    const std::size_t slot = csv_slot(sorted[0], sorted[1], sorted[2]);
    if (listed[slot])
      reader.fail(ErrorCode::duplicate,
                  formatted("{} is listed twice; each triple goes once, in any order", text_of(row.triple)));
    listed[slot] = true;
    values[slot] = row.value;
    counter.add(layout.entry_of(row.triple), row.value);
  }
  TableAnswer answer = counter.answer();
  answer.values = values;
  return answer;
}

void write_table_csv(const TableJob& job, OutputFile& file, const Context& context) {
  const Layout& layout = *job.layout;
  const Array<Wide> values = list_table(layout, context);
  const std::vector<Member>& members = layout.members();
  std::vector<std::string> fields(members.size());
  std::ranges::transform(layout.partitions(), fields.begin(), csv_field);
  file.write(csv_heading);
  file.write_pieces(fields.size(), context.threads, [&](std::size_t a) {
    std::string text;
    for (std::size_t b = a; b < fields.size(); ++b)
      for (std::size_t c = b; c < fields.size(); ++c)
        if (const Wide value = values[csv_slot(a, b, c)];
            value != 0 && job.slabs().holds(Entry::of(members[a], members[b], members[c]).place.i))
          text.append(fields[a]).append(fields[b]).append(fields[c]).append(decimal(value)).push_back('\n');
    return text;
  });
}

TableAnswer read_summary(const TableJob& job, TextReader& reader) {
  const auto field = [&](std::string_view name) {
    if (!reader.next_filled_line() || lower_case(reader.word()) != name)
      reader.fail(ErrorCode::bad_syntax, formatted("expected the line '{} ...'", name));
    return rest_of_line(reader);
  };
  const auto sum = [&](std::string_view name) {
    const Wide value = whole_number(field(name), name, reader);
    if (value >> 64 != 0) reader.fail(ErrorCode::out_of_range, formatted("{} must be from 0 to 2^64 - 1", name));
    return static_cast<std::uint64_t>(value);
  };
  if (const std::string_view track = field("track"); lower_case(track) != job.track())
    reader.fail(ErrorCode::wrong_instance,
                formatted("this answers {}, but the instance is {}", quote(track), job.track()));
  TableAnswer answer{.job = job};
  const Wide nonzero = whole_number(field("nonzero"), "nonzero", reader);
  answer.max = whole_number(field("max"), "max", reader);
  answer.witness = parse_triple(field("witness"), reader);
  answer.squares = sum("squares");
  answer.by_degree = sum("by_degree");
  while (reader.next_filled_line()) {
    if (answer.units.size() == job.units().size())
      reader.fail(ErrorCode::trailing_data, formatted("there are only {} units", job.units().size()));
    const auto count = static_cast<std::uint32_t>(reader.integer("a unit's count", 0, UINT32_MAX));
    answer.units.push_back({count, static_cast<std::uint32_t>(reader.integer("a unit's checksum", 0, UINT32_MAX))});
    reader.expect_line_end("the checksum");
  }
  if (answer.units.size() != job.units().size())
    reader.fail_file(ErrorCode::truncated,
                     formatted("it ends after {} of {} units", answer.units.size(), job.units().size()));
  if (nonzero != answer.nonzero())
    reader.fail_file(ErrorCode::inconsistent,
                     formatted("nonzero is {}, but the units add up to {}", decimal(nonzero), answer.nonzero()));
  return answer;
}

TableAnswer read_table_answer(const TableJob& job, InputFile file) {
  TextReader reader{std::move(file), '#'};
  reader.next_filled_line();
  const std::string_view first = rest_of_line(reader);
  if (const auto columns = Columns::named_by(first, reader)) return read_table_csv(job, *columns, reader);
  const std::string_view word = first.substr(0, first.find_first_of(" \t"));
  if (!is_mark(word, summary_mark, reader) || word != first)
    reader.fail(ErrorCode::wrong_format, formatted("expected '{}', or the CSV heading lambda,mu,nu,g", summary_mark));
  return read_summary(job, reader);
}

/// Text never has four zero bytes in a row, whereas the top four of a coefficient's sixteen bytes are always zero.
bool is_binary_block(std::string_view bytes) {
  return bytes.substr(0, 4 * sizeof(Wide)).find(std::string_view{"\0\0\0\0", 4}) != std::string_view::npos;
}

Array<const Wide> read_binary_values(InputFile file, std::size_t count) {
  if (file.bytes().size() != count * sizeof(Wide))
    throw format_error(ErrorCode::count_mismatch, file.name(),
                       formatted("it has {} bytes, but {} values of 128 bits take {}", file.bytes().size(), count,
                                 count * sizeof(Wide)));
  const auto owner = std::make_shared<const InputFile>(std::move(file));
  return {{reinterpret_cast<const Wide*>(owner->bytes().data()), count}, owner};
}

Array<const Wide> read_text_values(InputFile file, const Coefficients& asked, std::size_t count) {
  TextReader reader{std::move(file), '#'};
  const Array<Wide> values = allocate_coefficients(std::min(count, reader.bytes_left()));
  std::optional<Columns> columns;
  std::size_t found = 0;
  while (reader.next_filled_line()) {
    const std::string_view line = rest_of_line(reader);
    if (line.empty()) continue;
    if (found == count)
      reader.fail(ErrorCode::trailing_data, formatted("there are more values than the {} asked for", count));
    if (columns) {
      const CsvRow row = parse_csv_row(line, *columns, reader);
      if (row.triple != asked.triple_at(found))
        reader.fail(ErrorCode::wrong_instance, formatted("expected {}", text_of(asked.triple_at(found))));
      values[found++] = row.value;
    } else {
      if (found == 0) columns = Columns::named_by(line, reader);
      if (!columns) values[found++] = whole_number(line, "the coefficient", reader);
    }
  }
  if (found != count) reader.fail_file(ErrorCode::truncated, formatted("it ends after {} of {} values", found, count));
  return values;
}

void write_coefficients(const Coefficients& answer, std::string_view extension, OutputFile& file, ThreadPool& threads) {
  constexpr std::size_t piece = 1 << 16;
  const bool csv = extension == ".csv";
  if (std::holds_alternative<BlockJob>(answer.job) && !csv && extension != ".txt")
    return file.write(raw_bytes(answer.values));
  if (csv) file.write(csv_heading);
  file.write_pieces(divide_up(answer.values.size(), piece), threads, [&](std::size_t index) {
    std::string text;
    for (std::size_t at = index * piece; at < std::min(answer.values.size(), (index + 1) * piece); ++at) {
      if (csv)
        for (const Partition partition : answer.triple_at(at)) text += csv_field(partition);
      text.append(decimal(answer.values[at])).push_back('\n');
    }
    return text;
  });
}

}  // namespace

Solution read_solution_file(const Instance& instance, const std::filesystem::path& path, const Context& context) {
  InputFile file{path, &context.threads};
  if (const auto* table = std::get_if<TableJob>(&instance)) return read_table_answer(*table, std::move(file));
  const std::size_t count = values_asked_by(instance);
  Coefficients answer{.job = instance};
  answer.values = std::holds_alternative<BlockJob>(instance) && is_binary_block(file.bytes())
                      ? read_binary_values(std::move(file), count)
                      : read_text_values(std::move(file), answer, count);
  return answer;
}

void check_solution_name(const Instance& instance, const std::filesystem::path& path) {
  const auto* table = std::get_if<TableJob>(&instance);
  if (table == nullptr || uncompressed_extension(path) != ".csv") return;
  if (const auto obstacle = csv_obstacle(*table->layout))
    throw InputError{ErrorCode::bad_output_name, formatted("{}; choose a name without .csv", *obstacle)};
}

void write_solution_file(const Solution& solution, const std::filesystem::path& path, const Context& context) {
  const auto* table = std::get_if<TableAnswer>(&solution);
  if (table != nullptr) check_solution_name(table->job, path);
  OutputFile file{path};
  if (table == nullptr)
    write_coefficients(std::get<Coefficients>(solution), uncompressed_extension(path), file, context.threads);
  else if (uncompressed_extension(path) == ".csv")
    write_table_csv(table->job, file, context);
  else
    file.write(summary_text(*table));
  file.commit();
}

std::string summary_text(const TableAnswer& answer) {
  std::string text = formatted("{}\ntrack {}\nnonzero {}\nmax {}\nwitness {}\nsquares {}\nby_degree {}\n", summary_mark,
                               answer.job.track(), answer.nonzero(), decimal(answer.max), text_of(answer.witness),
                               answer.squares, answer.by_degree);
  for (const UnitRecord& unit : answer.units) text += formatted("{} {}\n", unit.nonzero, unit.checksum);
  return text;
}

}  // namespace seedjudge::kronecker
