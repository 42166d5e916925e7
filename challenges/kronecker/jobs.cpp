#include "challenges/kronecker/jobs.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::kronecker {

TableJob TableJob::whole(int n, int max_rows) {
  const auto layout = std::make_shared<const Layout>(n, max_rows);
  return {layout, {0, layout->bands()}};
}

bool TableJob::holds(const Triple& triple) const {
  const auto is_listed = [&](Partition one) { return one.size() == layout->n() && one.rows() <= layout->max_rows(); };
  return std::ranges::all_of(triple, is_listed) && slabs().holds(layout->entry_of(triple).place.i);
}

std::string TableJob::track() const {
  std::string track = formatted("n={}", layout->n());
  if (layout->is_limited()) track += formatted(",rows={}", layout->max_rows());
  if (!is_whole()) track += formatted(",bands={}..{}", bands.begin, bands.end - 1);
  return track;
}

int ListJob::largest_n() const {
  int largest = 0;
  for (const Triple& triple : triples) largest = std::max(largest, triple[0].size());
  return largest;
}

std::size_t values_asked_by(const Instance& instance) {
  const auto* list = std::get_if<ListJob>(&instance);
  return list != nullptr ? list->triples.size() : std::get<BlockJob>(instance).size();
}

TableAnswer TableAnswer::of(const TableJob& job, std::span<const Tally> tallies, const Peak& peak) {
  // Solvers may skip zeros when they track the peak. If all values are zero, the first place wins the tie.
  const Peak found = peak.value > 0 ? peak : Peak{0, {.i = job.slabs().begin}};
  TableAnswer answer{.job = job, .max = found.value, .witness = job.layout->triple_at(found.place)};
  answer.units.reserve(tallies.size());
  for (const Tally& tally : tallies) {
    answer.units.push_back({tally.nonzero, tally.checksum});
    answer.squares += tally.squares;
    answer.by_degree += tally.by_degree;
  }
  return answer;
}

std::uint64_t TableAnswer::nonzero() const {
  std::uint64_t sum = 0;
  for (const UnitRecord& unit : units) sum += unit.nonzero;
  return sum;
}

Triple Coefficients::triple_at(std::size_t index) const {
  const auto* list = std::get_if<ListJob>(&job);
  return list != nullptr ? list->triples[index] : std::get<BlockJob>(job).triple_at(index);
}

void EntryCounter::add(const Entry& entry, Wide value) {
  const std::uint32_t unit = job_.layout->grid().unit_at(entry.place.i, entry.place.j, entry.place.k);
  tallies_[unit - job_.units().begin].add(entry.tally(value, job_.layout->keys().data()));
  peak_.offer({value, entry.place});
}

Array<Wide> allocate_coefficients(std::size_t count) {
  require_memory(count * sizeof(Wide), "the solution");
  return Array<Wide>(count);
}

namespace {

/// Parses "7" or the inclusive range "7..9".
Range bands_in(std::string_view text, std::uint32_t bands) {
  const std::size_t dots = text.find("..");
  const auto first = parse_whole(text.substr(0, dots));
  const auto last = dots == std::string_view::npos ? first : parse_whole(text.substr(dots + 2));
  if (!first || !last || *first < 0 || *last < *first || *last >= bands)
    throw InputError{ErrorCode::bad_value,
                     formatted("bands is {}; it must be FIRST..LAST within 0..{}", quote(text), bands - 1)};
  return {static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*last + 1)};
}

}  // namespace

TableJob table_job_of(const Settings& track) {
  const auto n = static_cast<int>(track.integer("n", 1, max_n));
  TableJob job = TableJob::whole(n, track.has("rows") ? static_cast<int>(track.integer("rows", 1, max_n)) : n);
  if (track.has("bands")) job.bands = bands_in(track.text("bands"), job.layout->bands());
  return job;
}

std::string track_of(const Instance& instance) {
  if (const auto* table = std::get_if<TableJob>(&instance)) return table->track();
  if (const auto* block = std::get_if<BlockJob>(&instance))
    return formatted("n={},m={}{}", block->n(), block->side(),
                     block->max_rows < block->n() ? formatted(",rows={}", block->max_rows) : "");
  const auto& list = std::get<ListJob>(instance);
  int least = max_n;
  for (const Triple& triple : list.triples) least = std::min(least, triple[0].size());
  return least == list.largest_n() ? formatted("n={}", least) : formatted("n={}..{}", least, list.largest_n());
}

}  // namespace seedjudge::kronecker
