#include "challenges/kronecker/table/layout.hpp"

#include <algorithm>

#include "challenges/kronecker/characters.hpp"
#include "common/random.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::kronecker {

Layout::Layout(int n, int max_rows) : n_{n}, max_rows_{std::min(n, max_rows)} {
  const Partitions& all = Partitions::of(n);
  member_by_index_.resize(all.size());
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    if (all[index].rows() > max_rows) continue;
    // The first of a conjugate pair has no more rows than the second, so it is in the table whenever the second is.
    const std::uint32_t conjugate = all.index_of(all[index].conjugate());
    member_by_index_[index] = conjugate < index ? member_by_index_[conjugate] + 1 : 2 * representatives_.size();
    partitions_.push_back(all[index]);
    members_.push_back(member_by_index_[index]);
    if (conjugate < index) continue;
    const bool paired = conjugate > index && all[conjugate].rows() <= max_rows;
    representatives_.push_back(all[index]);
    keys_.push_back({mix64(index) | 1, static_cast<std::uint64_t>(degree_of(all[index])), paired ? 1U : 0U});
    members_before_.push_back(members_before_.back() + 1 + keys_.back().paired);
  }

  // Larger units keep the solution of the largest tables to a few megabytes.
  constexpr std::size_t most_with_small_units = 8192;
  unit_side_ = representatives_.size() > most_with_small_units ? 2 * tile_side : tile_side;
  for (std::uint32_t slab = 0; slab < representatives_.size(); slab += band_slabs)
    first_of_band_.push_back(first_of_band_.back() + triangle(slab / unit_side_ + 1));
}

Member Layout::member_of(Partition partition) const { return member_by_index_[Partitions::of(n_).index_of(partition)]; }

Entry Layout::entry_of(const Triple& triple) const {
  return Entry::of(member_of(triple[0]), member_of(triple[1]), member_of(triple[2]));
}

Triple Layout::triple_at(Place place) const {
  Triple triple{representatives_[place.k], representatives_[place.j], representatives_[place.i]};
  if (place.minus != 0) {
    Partition& paired = triple[keys_[place.i].paired != 0 ? 2 : keys_[place.j].paired != 0 ? 1 : 0];
    paired = paired.conjugate();
  }
  return triple;
}

Range Layout::slabs_of(Range bands) const {
  const std::uint32_t slabs = representatives_.size();
  return {std::min(slabs, bands.begin * band_slabs), std::min(slabs, bands.end * band_slabs)};
}

Box Layout::box_of(std::uint32_t unit) const {
  const std::uint32_t band = std::ranges::upper_bound(first_of_band_, unit) - first_of_band_.begin() - 1;
  const Range slabs = slabs_of({band, band + 1});
  const std::uint32_t square = unit - first_of_band_[band];
  std::uint32_t j = 0;
  while (triangle(j + 1) <= square) ++j;
  const auto rows = [&](std::uint32_t at) {
    return Range{at * unit_side_, std::min(slabs.end, (at + 1) * unit_side_)};
  };
  return {slabs, rows(j), rows(square - triangle(j))};
}

std::uint64_t Layout::triples_in(std::uint32_t unit) const {
  const Box box = box_of(unit);
  const auto members = [&](std::uint32_t begin, std::uint32_t end) -> std::uint64_t {
    return members_before_[end] - members_before_[begin];
  };
  const auto pairs_among = [](std::uint64_t count) { return count * (count + 1) / 2; };
  const std::uint64_t in_band = members(box.i.begin, box.i.end);
  const std::uint64_t j = members(box.j.begin, box.j.end);
  const std::uint64_t k = members(box.k.begin, box.k.end);
  if (box.j.end <= box.i.begin) return in_band * (box.j == box.k ? pairs_among(j) : j * k);
  // Here the band is the last part of the range j, so count only the triples that have a member in the band.
  return box.j == box.k ? triples_among(j) - triples_among(j - in_band)
                        : (pairs_among(j) - pairs_among(j - in_band)) * k;
}

}  // namespace seedjudge::kronecker
