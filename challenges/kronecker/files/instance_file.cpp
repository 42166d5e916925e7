#include "challenges/kronecker/files/instance_file.hpp"

#include "challenges/kronecker/files/published_files.hpp"
#include "challenges/kronecker/files/triple_text.hpp"
#include "challenges/kronecker/jobs.hpp"
#include "common/error.hpp"
#include "common/files/file_name.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

constexpr std::string_view table_mark = "kronecker-table/1";
constexpr std::string_view block_mark = "kronecker-block/1";

/// Starts at the reader's current line.
std::vector<Triple> read_triples(TextReader& reader, std::optional<int> n, std::size_t most) {
  std::vector<Triple> triples;
  Columns columns;
  do {
    const std::string_view line = rest_of_line(reader);
    if (line.empty()) continue;
    if (const auto heading = triples.empty() ? Columns::named_by(line, reader) : std::nullopt) {
      columns = *heading;
      continue;
    }
    if (triples.size() == most)
      reader.fail(ErrorCode::limit_exceeded, formatted("this is past the limit of {} triples", most));
    triples.push_back(columns.triple_in(line, reader));
    if (n && triples.back()[0].size() != *n)
      reader.fail(ErrorCode::dimension_mismatch,
                  formatted("these are partitions of {}, but n is {}", triples.back()[0].size(), *n));
  } while (reader.next_filled_line());
  if (triples.empty())
    reader.fail_file(ErrorCode::empty_file, "there is no triple of partitions, such as 3,1 2,2 2,1,1");
  return triples;
}

TableJob read_table_job(TextReader& reader) {
  TableJob job;
  try {
    job = table_job_of(Settings::parse(rest_of_line(reader)).completed({{{"n"}, {"rows"}, {"bands"}}}, "track key"));
  } catch (const InputError& error) {
    reader.fail(error.code, error.what());
  }
  if (reader.next_filled_line())
    reader.fail(ErrorCode::trailing_data, "nothing may follow the line that names a table");
  return job;
}

BlockJob read_block_job(TextReader& reader) {
  const auto n = static_cast<int>(reader.integer("n", 1, max_n));
  const auto side = static_cast<std::size_t>(reader.integer("m", 1, max_block_side));
  reader.expect_line_end("m");
  BlockJob job;
  for (const Triple& triple : read_triples(reader, n, side))
    for (std::size_t axis = 0; axis < triple.size(); ++axis) job.lists[axis].push_back(triple[axis]);
  if (job.side() != side)
    reader.fail_file(ErrorCode::truncated, formatted("it ends after {} of {} lines of partitions", job.side(), side));
  return job;
}

Instance read_text_instance(InputFile file, std::optional<int> n) {
  TextReader reader{std::move(file), '#'};
  reader.next_filled_line();
  TextReader after_mark = reader;
  const std::string_view word = after_mark.word();
  if (is_mark(word, table_mark, reader)) return read_table_job(after_mark);
  if (is_mark(word, block_mark, reader)) return read_block_job(after_mark);
  return ListJob{read_triples(reader, n, max_list_length)};
}

std::string line_of(const Triple& triple) {
  return formatted("{} {} {}\n", triple[0].text(), triple[1].text(), triple[2].text());
}

}  // namespace

std::string instance_text(const Instance& instance) {
  if (const auto* table = std::get_if<TableJob>(&instance)) return formatted("{} {}\n", table_mark, table->track());
  std::string text;
  if (const auto* block = std::get_if<BlockJob>(&instance)) {
    text = formatted("{} {} {}\n", block_mark, block->n(), block->side());
    for (std::size_t at = 0; at < block->side(); ++at)
      text += line_of({block->lists[0][at], block->lists[1][at], block->lists[2][at]});
  } else {
    for (const Triple& triple : std::get<ListJob>(instance).triples) text += line_of(triple);
  }
  return text;
}

Instance read_instance(std::span<const std::filesystem::path> paths, std::optional<int> n, const Context& context) {
  std::vector<InputFile> files{paths.begin(), paths.end()};
  const std::string name = files.front().name();
  const bool published =
      std::ranges::any_of(files, [](const InputFile& file) { return is_published_file(file.bytes()); });
  if (!published && files.size() > 1)
    throw InputError{ErrorCode::unexpected_argument,
                     "kronecker takes one file of triples, or a char_table file with its z_inv file"};
  Instance instance = published ? import_published(files, context) : read_text_instance(std::move(files.front()), n);
  if (n && !formatted("{},", track_of(instance)).starts_with(formatted("n={},", *n)))
    throw InputError{ErrorCode::dimension_mismatch,
                     formatted("{} holds {}, but the track says n={}", name, track_of(instance), *n)};
  return instance;
}

void write_instance_file(const Instance& instance, const std::filesystem::path& path, const Context& context) {
  if (uncompressed_extension(path) != ".bin") return write_file(path, instance_text(instance));
  const auto* table = std::get_if<TableJob>(&instance);
  if (table == nullptr || !table->is_whole())
    throw InputError{ErrorCode::unsupported,
                     "a .bin file holds a character table, so it goes with a track such as n=20; choose another name"};
  if (uncompressed_name(path).find("z_inv") != std::string::npos) return write_z_inv(table->layout->n(), path);
  write_char_table(*table->layout, path, context);
}

}  // namespace seedjudge::kronecker
