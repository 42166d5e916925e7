#include "challenges/kronecker/jobs.hpp"

#include <algorithm>

#include "common/text/format.hpp"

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
  // Solvers need not offer zeros: if there is nothing else, the first place has the least rank.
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

}  // namespace seedjudge::kronecker
