#include "challenges/kronecker/files/published_files.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "challenges/kronecker/table/residue_table.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/system/memory.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

constexpr std::size_t entry_bytes = 8;

template <class Entry>
Entry entry_at(std::string_view bytes, std::size_t index) {
  Entry entry{};
  std::memcpy(&entry, bytes.data() + index * entry_bytes, entry_bytes);
  return entry;
}

bool begins_with_one_over_n(std::string_view bytes) {
  return entry_at<double>(bytes, 0) >= 0.99 / max_n && entry_at<double>(bytes, 0) <= 1;
}

/// Infers the job from a file that has no header. The first row is all ones and the second begins with -1, so the
/// leading ones give the number of classes. If they are damaged, a whole table can still be recognised by its size.
TableJob job_of_table(const InputFile& file) {
  const std::size_t size = file.bytes().size();
  std::size_t ones = 0;
  while (ones < size / entry_bytes && entry_at<std::int64_t>(file.bytes(), ones) == 1) ++ones;
  const auto n_with = [](std::size_t classes) -> std::optional<int> {
    int n = 1;
    while (n < max_n && Partitions::of(n).size() < classes) ++n;
    return Partitions::of(n).size() == classes ? std::optional{n} : std::nullopt;
  };
  const std::optional<int> n = n_with(ones);
  for (int rows = n.value_or(0); rows > 0; --rows) {
    const std::size_t partitions =
        std::ranges::count_if(Partitions::of(*n), [&](Partition p) { return p.rows() <= rows; });
    if (partitions * ones * entry_bytes == size) return TableJob::whole(*n, rows);
  }
  const auto side = static_cast<std::size_t>(std::sqrt(size / entry_bytes));
  if (const auto whole = n_with(side); whole && side * side * entry_bytes == size)
    return TableJob::whole(*whole, *whole);
  if (!n)
    throw format_error(
        ErrorCode::bad_header, file.name(),
        formatted("it begins with {} ones, but the trivial character of S_n has p(n), for an n up to {}", ones, max_n));
  throw format_error(
      ErrorCode::count_mismatch, file.name(),
      formatted(
          "its {} bytes are neither the character table of S_{}, which has {}, nor its part for partitions of few rows",
          size, *n, ones * ones * entry_bytes));
}

void check_table(const InputFile& file, const Layout& layout, const Context& context) {
  const Partitions& classes = Partitions::of(layout.n());
  const Array<std::int64_t> right = int64_table(layout, context);
  for (std::size_t at = 0; at < right.size(); ++at)
    if (const auto found = entry_at<std::int64_t>(file.bytes(), at); found != right[at])
      throw format_error(
          ErrorCode::inconsistent, file.name(),
          formatted("row {}, column {} (from 0) is {}, but the character [{}] is {} on the class [{}]",
                    at / classes.size(), at % classes.size(), found, layout.partitions()[at / classes.size()].text(),
                    right[at], classes[at % classes.size()].text()));
}

void check_z_inv(const InputFile& file, int n) {
  constexpr double tolerance = 0x1p-48;  // Other programs may round several times.
  const std::vector<double> right = inverse_centralisers(n);
  if (file.bytes().size() != right.size() * entry_bytes)
    throw format_error(ErrorCode::count_mismatch, file.name(),
                       formatted("it has {} bytes, but 1/z for the {} classes of S_{} takes {}", file.bytes().size(),
                                 right.size(), n, right.size() * entry_bytes));
  for (std::size_t at = 0; at < right.size(); ++at)
    if (!(std::abs(entry_at<double>(file.bytes(), at) / right[at] - 1) <= tolerance))
      throw format_error(ErrorCode::inconsistent, file.name(),
                         formatted("entry {} (from 0) is not 1/z of the class [{}]", at, Partitions::of(n)[at].text()));
}

}  // namespace

Array<std::int64_t> int64_table(const Layout& layout, const Context& context) {
  for (const Partition row : layout.representatives())
    if (degree_of(row) > INT64_MAX)
      throw InputError{
          ErrorCode::overflow,
          formatted("the characters of S_{} overflow int64: [{}] has the degree {}. A whole table goes up to n = 35, "
                    "and one of few rows further",
                    layout.n(), row.text(), decimal(degree_of(row)))};
  const Partitions& all = Partitions::of(layout.n());
  std::vector<std::uint32_t> rows(layout.partitions().size());
  std::ranges::transform(layout.partitions(), rows.begin(), [&](Partition row) { return all.index_of(row); });
  require_memory(rows.size() * all.size() * entry_bytes, "the character table");
  Array<std::int64_t> table(rows.size() * all.size());
  Characters{layout.n(), context.threads}.for_each_column(
      layout.n(), context, [&](std::size_t /*worker*/, std::size_t index, std::span<const Wide> column) {
        for (std::size_t row = 0; row < rows.size(); ++row)
          table[row * all.size() + index] = static_cast<std::int64_t>(column[rows[row]]);
      });
  return table;
}

std::vector<double> inverse_centralisers(int n) {
  std::vector<double> inverses(Partitions::of(n).size());
  std::ranges::transform(Partitions::of(n), inverses.begin(), inverse_centraliser);
  return inverses;
}

bool is_published_file(std::string_view bytes) {
  if (bytes.size() < entry_bytes) return false;
  // A z_inv file begins with 1 / n. Text may happen to decode as a small double, but hardly as an integer's reciprocal.
  const double n = 1 / entry_at<double>(bytes, 0);
  return entry_at<std::int64_t>(bytes, 0) == 1 || (begins_with_one_over_n(bytes) && std::abs(n - std::round(n)) < 1e-9);
}

TableJob import_published(std::span<const InputFile> files, const Context& context) {
  const InputFile* table = nullptr;
  for (const InputFile& file : files) {
    if (!is_published_file(file.bytes()))
      throw format_error(ErrorCode::wrong_format, file.name(), "this is neither a char_table nor a z_inv file");
    if (begins_with_one_over_n(file.bytes())) continue;
    if (table != nullptr) throw format_error(ErrorCode::duplicate, file.name(), "this is a second character table");
    table = &file;
  }
  if (table == nullptr)
    throw format_error(ErrorCode::missing_argument, files.front().name(),
                       "a z_inv file needs its char_table file as another --input");
  TableJob job = job_of_table(*table);
  for (const InputFile& file : files)
    if (&file != table) check_z_inv(file, job.layout->n());
  check_table(*table, *job.layout, context);
  return job;
}

void write_char_table(const Layout& layout, const std::filesystem::path& path, const Context& context) {
  write_file(path, raw_bytes(int64_table(layout, context)));
}

void write_z_inv(int n, const std::filesystem::path& path) { write_file(path, raw_bytes(inverse_centralisers(n))); }

}  // namespace seedjudge::kronecker
