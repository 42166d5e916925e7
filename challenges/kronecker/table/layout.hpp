#pragma once

#include "challenges/kronecker/partitions.hpp"
#include "challenges/kronecker/table/tally.hpp"
#include "common/system/compiler.hpp"

namespace seedjudge::kronecker {

/// The half-open range [begin, end).
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] SEEDJUDGE_HOST_DEVICE std::uint32_t size() const { return end - begin; }
  [[nodiscard]] bool holds(std::uint32_t number) const { return begin <= number && number < end; }
  bool operator==(const Range&) const = default;
};

/// The Cartesian product of three ranges of rows.
struct Box {
  Range i;
  Range j;
  Range k;
};

/// How the table of S_n, limited to partitions of at most `max_rows` rows, is cut into slabs, bands and units.
class Layout {
 public:
  Layout(int n, int max_rows);

  [[nodiscard]] int n() const { return n_; }
  [[nodiscard]] int max_rows() const { return max_rows_; }
  [[nodiscard]] bool is_limited() const { return max_rows_ < n_; }

  /// The table's partitions in reverse lexicographic order, and the `Member` of each.
  [[nodiscard]] const std::vector<Partition>& partitions() const { return partitions_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  /// One partition from each conjugate pair: the one that comes first.
  [[nodiscard]] const std::vector<Partition>& representatives() const { return representatives_; }
  [[nodiscard]] const std::vector<RowKey>& keys() const { return keys_; }
  /// The partition must be in the table.
  [[nodiscard]] Member member_of(Partition partition) const;
  [[nodiscard]] Entry entry_of(const Triple& triple) const;
  /// Returns one of the triples whose coefficient is the value at `place`.
  [[nodiscard]] Triple triple_at(Place place) const;

  [[nodiscard]] std::uint32_t bands() const { return first_of_band_.size() - 1; }
  [[nodiscard]] Range slabs_of(Range bands) const;
  [[nodiscard]] Range units_of(Range bands) const { return {first_of_band_[bands.begin], first_of_band_[bands.end]}; }
  [[nodiscard]] UnitGrid grid() const { return {unit_side_, first_of_band_.data()}; }
  /// The unit is the part of this box where i >= j >= k.
  [[nodiscard]] Box box_of(std::uint32_t unit) const;
  /// How many unordered triples of partitions a unit has.
  [[nodiscard]] std::uint64_t triples_in(std::uint32_t unit) const;

 private:
  int n_;
  int max_rows_;
  std::vector<Partition> partitions_;
  std::vector<Member> members_;
  std::vector<Member> member_by_index_;
  std::vector<Partition> representatives_;
  std::vector<RowKey> keys_;
  /// For each representative, the number of partitions of earlier ones.
  std::vector<std::uint32_t> members_before_{0};
  std::uint32_t unit_side_;
  std::vector<std::uint32_t> first_of_band_{0};
};

/// The number of unordered triples of `count` items, with repetition allowed.
constexpr std::uint64_t triples_among(std::uint64_t count) { return count * (count + 1) * (count + 2) / 6; }

}  // namespace seedjudge::kronecker
