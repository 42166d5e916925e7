#pragma once

#include <algorithm>

#include "challenges/sparse/generator/families.hpp"

// Families of n x n matrices with very short, heavy-tailed or very long rows. The conventions of families.hpp apply.
namespace seedjudge::sparse {

/// A road network on a square grid, whose last line may be short. Rows are junctions, and streets are two-way.
class RoadRows {
 public:
  RoadRows(std::uint64_t seed, Index n) : seed_{seed}, n_{n} {
    while (width_ * width_ < n) ++width_;
  }

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    for (Index way = ways; way-- > 0;)
      if (row >= step(way) && has_street(row - step(way), way)) emit(row - step(way));
    for (Index way = 0; way < ways; ++way)
      if (has_street(row, way)) emit(row + step(way));
  }

 private:
  enum Way : Index { east, south, south_east, ways };

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index step(Index way) const {
    return (way == east ? 0 : width_) + (way == south ? 0 : 1);
  }
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE bool has_street(Index from, Index way) const {
    if (from + step(way) >= n_ || (way != south && from % width_ == width_ - 1)) return false;
    const Index percent = way == south_east ? 10 : 65;
    return Draws{seed_, Draws::Stream::positions, from}.pick(way, 100) < percent;
  }

  std::uint64_t seed_;
  Index n_;
  Index width_ = 1;
};

/// Counts the consecutive draws below `percent`, up to `most`. Two raised to this count follows a power law.
SEEDJUDGE_HOST_DEVICE Index streak(Draws draws, Index percent, Index most) {
  Index length = 0;
  while (length < most && draws.pick(length, 100) < percent) ++length;
  return length;
}

template <class Emit>
SEEDJUDGE_HOST_DEVICE void visit_union(const StratifiedColumns& many, const FewColumns& few, Emit emit) {
  const Index* next = few.begin();
  many.visit([&](Index column) {
    for (; next != few.end() && *next <= column; ++next)
      if (*next != column) emit(*next);
    emit(column);
  });
  for (; next != few.end(); ++next) emit(*next);
}

/// A web graph. Pages link mostly to nearby pages, but some also link to a random page or to their site's portal, so
/// both row and column lengths are heavy-tailed.
struct WebRows {
  std::uint64_t seed;
  Index n;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    const Draws draws{seed, Draws::Stream::links, row};
    FewColumns far;
    if (draws.pick(0, 8) == 0) far.insert(draws.pick(1, n));
    if (draws.pick(2, 4) == 0) far.insert(portal_of(row, /*site_bits=*/4 + draws.pick(3, 13)));
    const Index length = near_links_of(row);
    const Index width = std::min(4 * length + 16, n);
    const Index first = std::min(row - std::min(row, width / 2), n - width);
    visit_union({{seed, Draws::Stream::positions, row}, first, width, length}, far, emit);
  }

 private:
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index near_links_of(Index page) const {
    constexpr Index most_doublings = 12;
    const Draws draws{seed, Draws::Stream::lengths, page};
    const Index least = Index{1} << streak(draws, /*percent=*/40, most_doublings);
    return std::min(least + draws.pick(most_doublings, least), n);
  }

  /// A site's portal is the page with the most links among a few candidates, which are the same for the whole site.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Index portal_of(Index page, Index site_bits) const {
    constexpr Index candidates = 32;
    const Index first = page >> site_bits << site_bits;
    const Draws draws{seed, Draws::Stream::hubs, first};
    Index portal = 0;
    for (Index t = 0, longest = 0; t < candidates; ++t) {
      const Index candidate =
          first + draws.pick(candidates * site_bits + t, std::min(Index{1} << site_bits, n - first));
      if (const Index length = near_links_of(candidate); length > longest) {
        longest = length;
        portal = candidate;
      }
    }
    return portal;
  }
};

/// A circuit. Each row has its diagonal entry and a few wires, most of which end nearby. There are also twelve hubs:
/// eight nets, each with many entries in its row and its column, and four power rails, each with a far longer row.
struct CircuitRows {
  std::uint64_t seed;
  Index n;

  template <class Emit>
  SEEDJUDGE_HOST_DEVICE void visit(Index row, Emit emit) const {
    FewColumns few = wires_of(row);
    const StratifiedColumns hubs{{seed, Draws::Stream::hubs, 0}, 0, n, std::min(n, Index{hub_count})};
    for (Index hub = 0; hub < hubs.count; ++hub)
      if (!is_rail(hub) && members_of(hub).holds(row)) few.insert(hubs[hub]);
    StratifiedColumns own = members_of(hubs.stretch_of(row));
    if (!hubs.holds(row)) own.count = 0;
    visit_union(own, few, emit);
  }

 private:
  static constexpr Index hub_count = 12;
  static constexpr Index most_wires = 3;
  static_assert(1 + most_wires + hub_count <= FewColumns::capacity);

  SEEDJUDGE_HOST_DEVICE static bool is_rail(Index hub) { return hub % 3 == 2; }

  /// The caps keep the size of the matrix's square proportional to n, and a rail short enough for every sum to be
  /// exact.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE StratifiedColumns members_of(Index hub) const {
    const Index count = is_rail(hub) ? std::min(n / 8, 1U << 17) : std::min(n / 64, 1U << 12) / (hub + 1);
    return {{seed, Draws::Stream::positions, hub}, 0, n, count};
  }

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE FewColumns wires_of(Index row) const {
    const Draws draws{seed, Draws::Stream::links, row};
    FewColumns columns;
    columns.insert(row);
    for (Index wire = 1 + draws.pick(0, most_wires); wire > 0; --wire) {
      const Index reach = Index{16} << streak({seed, Draws::Stream::lengths, 4 * row + wire}, /*percent=*/50, 16);
      columns.insert((row + n - reach % n + draws.pick(wire, 2 * reach + 1)) % n);
    }
    return columns;
  }
};

}  // namespace seedjudge::sparse
