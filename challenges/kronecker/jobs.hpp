#pragma once

#include <memory>
#include <string>
#include <variant>

#include "challenges/kronecker/table/layout.hpp"
#include "common/settings.hpp"
#include "common/system/memory.hpp"

namespace seedjudge::kronecker {

inline constexpr std::size_t max_list_length = 1'000'000;
inline constexpr std::size_t max_block_side = 1024;
/// The most partitions that a table in CSV may have. This admits n = 20, which has about 41 million triples.
inline constexpr std::size_t max_csv_partitions = 640;

/// A job that asks for the statistics of a table, or of some of its bands.
struct TableJob {
  std::shared_ptr<const Layout> layout;
  Range bands;

  static TableJob whole(int n, int max_rows);
  [[nodiscard]] bool is_whole() const { return bands.size() == layout->bands(); }
  [[nodiscard]] Range slabs() const { return layout->slabs_of(bands); }
  [[nodiscard]] Range units() const { return layout->units_of(bands); }
  [[nodiscard]] bool holds(const Triple& triple) const;
  /// Returns a track such as "n=20", "n=30,rows=5" or "n=40,bands=7..7".
  [[nodiscard]] std::string track() const;
};

/// A job that asks for the coefficient of each triple.
struct ListJob {
  std::vector<Triple> triples;

  [[nodiscard]] int largest_n() const;
};

/// A job that asks for the coefficient of every triple in the Cartesian product of three equally long lists. The last
/// list's index varies fastest.
struct BlockJob {
  std::array<std::vector<Partition>, 3> lists;
  int max_rows = max_n;  ///< The row limit under which the lists were drawn. It only appears in the track.

  [[nodiscard]] int n() const { return lists[0].front().size(); }
  [[nodiscard]] std::size_t side() const { return lists[0].size(); }
  [[nodiscard]] std::size_t size() const { return side() * side() * side(); }
  [[nodiscard]] Triple triple_at(std::size_t index) const {
    return {lists[0][index / side() / side()], lists[1][index / side() % side()], lists[2][index % side()]};
  }
};

using Instance = std::variant<TableJob, ListJob, BlockJob>;

/// The number of coefficients that a list or block job asks for.
std::size_t values_asked_by(const Instance& instance);

/// A solver's claim about one unit, which the verifier can recompute.
struct UnitRecord {
  std::uint32_t nonzero = 0;
  std::uint32_t checksum = 0;

  bool operator==(const UnitRecord&) const = default;
};

struct TableAnswer {
  TableJob job;
  std::vector<UnitRecord> units;
  std::uint64_t squares = 0;  ///< As in `Tally`.
  std::uint64_t by_degree = 0;
  Wide max = 0;
  Triple witness;
  Array<const Wide> values;  ///< Every coefficient, indexed by `csv_slot`. Empty unless read from CSV.

  /// Builds the answer from one tally for each of the job's units.
  static TableAnswer of(const TableJob& job, std::span<const Tally> tallies, const Peak& peak);
  [[nodiscard]] std::uint64_t nonzero() const;
};

/// The answer to a list or a block.
struct Coefficients {
  Instance job;
  Array<const Wide> values;

  [[nodiscard]] Triple triple_at(std::size_t index) const;
};

using Solution = std::variant<TableAnswer, Coefficients>;

/// Tallies a table one triple of partitions at a time.
class EntryCounter {
 public:
  explicit EntryCounter(TableJob job) : job_{std::move(job)}, tallies_(job_.units().size()) {}

  void add(const Entry& entry, Wide value);
  [[nodiscard]] TableAnswer answer() const { return TableAnswer::of(job_, tallies_, peak_); }

 private:
  TableJob job_;
  std::vector<Tally> tallies_;
  Peak peak_;
};

Array<Wide> allocate_coefficients(std::size_t count);

/// Builds the job from the track keys n, rows and bands.
TableJob table_job_of(const Settings& track);

/// The track in canonical form.
std::string track_of(const Instance& instance);

}  // namespace seedjudge::kronecker
