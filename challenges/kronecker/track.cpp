#include "challenges/kronecker/track.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::kronecker {
namespace {

/// "7", or "7..9" with both ends.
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
