// The definition, in big integers. It shares no arithmetic with the other solvers or the verifier.
#include <boost/multiprecision/cpp_int.hpp>
#include <map>

#include "challenges/kronecker/challenge.hpp"
#include "common/text/numbers.hpp"
#include "solvers/deadline.hpp"

namespace seedjudge::kronecker {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Parts = std::vector<int>;

class Definition {
 public:
  Wide coefficient(const Triple& triple) {
    const Group& group = group_of(triple[0].size());
    const std::vector<Big>& a = row(triple[0]);
    const std::vector<Big>& b = row(triple[1]);
    const std::vector<Big>& c = row(triple[2]);
    Big sum = 0;
    for (std::size_t at = 0; at < a.size(); ++at) sum += group.class_sizes[at] * a[at] * b[at] * c[at];
    return *parse_whole((sum / group.order).str());
  }

 private:
  struct Group {
    Big order = 1;
    std::vector<Big> class_sizes;
  };

  const Group& group_of(int n) {
    Group& group = groups_[n];
    if (!group.class_sizes.empty()) return group;
    for (int factor = 2; factor <= n; ++factor) group.order *= factor;
    for (const Partition type : Partitions::of(n)) {
      Big z = 1;
      std::map<int, int> seen;
      for (const int part : type.parts()) z *= part * ++seen[part];
      group.class_sizes.push_back(group.order / z);
    }
    return group;
  }

  const std::vector<Big>& row(Partition shape) {
    std::vector<Big>& values = rows_[shape.beads];
    if (!values.empty()) return values;
    Parts beads = shape.parts();
    for (std::size_t at = 0; at < beads.size(); ++at) beads[at] += static_cast<int>(beads.size() - 1 - at);
    characters_.clear();
    for (const Partition type : Partitions::of(shape.size())) values.push_back(character(beads, type.parts()));
    return values;
  }

  /// Murnaghan–Nakayama: the longest cycle comes off as a rim hook in every possible way.
  Big character(const Parts& beads, const Parts& cycles) {
    if (cycles.empty()) return 1;
    if (const auto known = characters_.find({beads, cycles}); known != characters_.end()) return known->second;
    Big sum = 0;
    for (std::size_t from = 0; from < beads.size(); ++from) {
      Parts moved = beads;
      moved[from] -= cycles.front();
      if (moved[from] < 0 || std::ranges::count(beads, moved[from]) > 0) continue;
      int sign = 1;
      for (std::size_t at = from; at + 1 < moved.size() && moved[at] < moved[at + 1]; ++at, sign = -sign)
        std::swap(moved[at], moved[at + 1]);
      sum += sign * character(moved, {cycles.begin() + 1, cycles.end()});
    }
    return characters_[{beads, cycles}] = sum;
  }

  std::map<int, Group> groups_;
  std::map<std::uint64_t, std::vector<Big>> rows_;
  std::map<std::pair<Parts, Parts>, Big> characters_;
};

TableAnswer count_plainly(const TableJob& job, Progress& progress) {
  const std::vector<Partition>& all = job.layout->partitions();
  Definition definition;
  EntryCounter counter{job};
  for (std::size_t c = 0; c < all.size(); ++c) {
    progress.update("summing", static_cast<double>(triples_among(c)) / triples_among(all.size()));
    for (std::size_t b = 0; b <= c; ++b)
      for (std::size_t a = 0; a <= b; ++a)
        if (const Triple triple{all[a], all[b], all[c]}; job.holds(triple))
          counter.add(job.layout->entry_of(triple), definition.coefficient(triple));
  }
  return counter.answer();
}

Solved<Solution> solve_plainly(const Instance& instance, const SolveRequest& request) {
  if (const auto* table = std::get_if<TableJob>(&instance)) return {count_plainly(*table, request.context.progress)};
  const Array<Wide> values = allocate_coefficients(values_asked_by(instance));
  Coefficients answer{instance, values};
  Definition definition;
  for (std::size_t at = 0; at < values.size(); ++at) {
    request.context.progress.update("summing", static_cast<double>(at) / values.size());
    values[at] = definition.coefficient(answer.triple_at(at));
  }
  return {std::move(answer)};
}

const SolverRegistration<Kronecker> reference{
    {.name = "reference", .summary = "The definition in big integers, on one thread; whole tables up to about n = 15"},
    giving_up_in_time(solve_plainly)};

}  // namespace
}  // namespace seedjudge::kronecker
