// Estimates the cost of a recount, and finds the unit whose recount would reproduce a rejection.
#include <ctime>

#include "challenges/census/challenge.hpp"
#include "challenges/census/search/sweep.hpp"
#include "common/report/facts.hpp"
#include "verifier/census/search_cost.hpp"

namespace seedjudge::census {
namespace {

/// Returns the thread's CPU time, which does not depend on the machine's other load.
Seconds time_of_this_thread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

/// Deciding one graph takes from nanoseconds to seconds, so this times ranges of ranks at random positions, and doubles
/// their length while they finish quickly.
Seconds cost_of(const Sweep& sweep) {
  constexpr Seconds budget{0.3};
  constexpr Seconds quick{0.001};
  constexpr std::uint64_t graphs_for_each_tried = 32;
  Random random{0};
  Seconds spent{};
  std::uint64_t tried = 0;
  for (std::uint64_t length = 1; spent < budget && tried * graphs_for_each_tried < sweep.ranks.count;) {
    const Ranks run = sweep.ranks.piece(random.next() % divide_up(sweep.ranks.count, length), length);
    const Seconds start = time_of_this_thread();
    count_ranks(sweep, run);
    const Seconds taken = time_of_this_thread() - start;
    spent += taken;
    tried += run.count;
    if (taken < quick) length = std::min(2 * length, sweep.chunk_size);
  }
  return spent * static_cast<double>(sweep.ranks.count) / static_cast<double>(std::max<std::uint64_t>(tried, 1));
}

/// Guesses the goal of the verifier's search. The known maxima for n >= 12 are 5n²/18, rounded up.
Goal likely_goal(const ClassSearch& search) {
  if (search.edges) return search.goal();
  const int likely_maximum = (5 * search.vertices * search.vertices + 17) / 18;
  return {search.vertices, std::max(likely_maximum, search.least_edges.value_or(0)), pairs_of(search.vertices)};
}

Seconds cost_of(const ClassSearch& search) {
  constexpr Seconds quick{0.04};
  constexpr Seconds careful{0.4};
  const Goal goal = likely_goal(search);
  Seconds cost = search_cost(goal, quick, time_of_this_thread);
  // A quick estimate may be several times too low, so measure for longer if it is near `affordable_recount_cost`.
  if (cost > std::chrono::minutes{1} && cost < std::chrono::hours{1})
    cost = search_cost(goal, careful, time_of_this_thread);
  return cost * (search.end_unit - search.first_unit) / unit_count;
}

Seconds cost_of(const GraphList& /*graphs*/) { return {}; }

std::optional<std::uint64_t> unit_named(const Sweep& sweep, const Facts& where) {
  const auto chunk = find_fact<std::int64_t>(where, "chunk");
  if (!chunk || static_cast<std::uint64_t>(*chunk) >= sweep.chunk_count()) return std::nullopt;
  return *chunk;
}

std::optional<std::uint64_t> unit_named(const ClassSearch& search, const Facts& where) try {
  const Graph missing = from_graph6(find_fact<std::string>(where, "graph6").value_or(""));
  const std::uint32_t unit = unit_of(missing);
  if (unit < search.first_unit || unit >= search.end_unit) return std::nullopt;
  return unit - search.first_unit;
} catch (const InputError&) {
  return std::nullopt;
}

std::optional<std::uint64_t> unit_named(const GraphList& /*graphs*/, const Facts& /*where*/) { return std::nullopt; }

}  // namespace

Seconds Census::recount_cost(const Instance& instance) {
  return std::visit([](const auto& kind) { return cost_of(kind); }, instance);
}

std::optional<std::uint64_t> Census::unit_named_by(const Instance& instance, const Rejection& rejection) {
  return std::visit([&](const auto& kind) { return unit_named(kind, rejection.where); }, instance);
}

}  // namespace seedjudge::census
