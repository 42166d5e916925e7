#include "challenges/challenge.hpp"
#include "challenges/kronecker/challenge.hpp"
#include "common/system/compiler.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {
namespace {

TableJob piece_of(const TableJob& whole, Shard shard) {
  const ShardRange bands = shard_range(whole.bands.size(), shard);
  return {whole.layout,
          {static_cast<std::uint32_t>(whole.bands.begin + bands.begin),
           static_cast<std::uint32_t>(whole.bands.begin + bands.end)}};
}

}  // namespace

std::vector<double> Kronecker::shard_work(const Instance& whole) {
  constexpr std::uint32_t bands_of_a_small_table = 64;  // Its bands finish too quickly to be worth saving one by one.
  constexpr std::uint32_t quick_bands_together = 4;
  const auto* table = std::get_if<TableJob>(&whole);
  if (table == nullptr) return {1};
  const bool is_small = table->layout->bands() <= bands_of_a_small_table;
  std::vector<double> work(divide_up(table->bands.size(), is_small ? quick_bands_together : 1));
  for (std::size_t index = 0; index < work.size(); ++index) {
    const Range slabs = piece_of(*table, {index, work.size()}).slabs();
    // Slabs are computed in whole tiles.
    for (std::uint32_t slab = slabs.begin; slab < slabs.end; ++slab) work[index] += triangle(slab / tile_side + 1);
  }
  return work;
}

Instance Kronecker::shard(const Instance& whole, Shard shard) {
  if (shard.count == 1) return whole;
  const auto* table = std::get_if<TableJob>(&whole);
  if (table == nullptr)
    throw InputError{ErrorCode::unsupported, "only a whole table can be cut into shards, not a list or a block"};
  if (shard.count > table->bands.size())
    throw InputError{ErrorCode::out_of_range,
                     formatted("the table {} can be cut into at most {} shards", table->track(), table->bands.size())};
  return piece_of(*table, shard);
}

Solution Kronecker::merge(const Instance& whole, std::span<const Solution* const> pieces) {
  if (pieces.size() == 1) return *pieces.front();
  TableAnswer merged{.job = std::get<TableJob>(whole)};
  for (const Solution* solution : pieces) {
    const auto& piece = std::get<TableAnswer>(*solution);
    if (solution == pieces.front() || piece.max > merged.max) {
      merged.max = piece.max;
      merged.witness = piece.witness;
    }
    merged.units.insert(merged.units.end(), piece.units.begin(), piece.units.end());
    merged.squares += piece.squares;
    merged.by_degree += piece.by_degree;
  }
  return merged;
}

}  // namespace seedjudge::kronecker
