#include "verifier/census/checking.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "common/text/format.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::census {

Fault first_fault(std::size_t count, std::string_view activity, const Context& context,
                  const std::function<Fault(std::size_t)>& check) {
  constexpr std::size_t most_tasks = 4096;
  std::mutex mutex;
  std::atomic<std::size_t> lowest = count;
  Fault first;
  context.threads.run_ranges(count, count / most_tasks + 1, [&](std::size_t begin, std::size_t end) {
    context.progress.update(activity, static_cast<double>(begin) / static_cast<double>(count));
    for (std::size_t index = begin; index < std::min(end, lowest.load()); ++index)
      if (Fault fault = check(index)) {
        const std::lock_guard lock{mutex};
        if (index >= lowest) return;
        lowest = index;
        first = std::move(fault);
      }
  });
  return first;
}

Fault located(Fault fault, const Fact& place, const std::string& subject) {
  if (fault) {
    fault->where.insert(fault->where.begin(), place);
    fault->message = formatted("{} {}", subject, fault->message);
  }
  return fault;
}

Fault located(Fault fault, std::size_t index, const Graph& graph, std::string_view part) {
  if (!fault) return fault;
  return located(std::move(fault), count_fact("graph", index),
                 formatted("{}graph {} ({})", part, index, to_graph6(graph)));
}

Verdict refuse_other_instance() { return {Rejection{"wrong_instance", {}, "the solution answers another instance"}}; }

Sample::Sample(std::size_t units, std::string noun, bool is_small, const Seed& entropy, const Context& context)
    : drawn_(units), units_{units}, noun_{std::move(noun)}, context_{context} {
  std::iota(drawn_.begin(), drawn_.end(), 0);
  const std::size_t size = context.recount.size(units, is_small ? units : usual_sample);
  for (std::size_t place = 0; place < size && size < units; ++place) {
    const Seed draw = entropy.with_nonce(place);
    std::swap(drawn_[place], drawn_[place + draw.word(0) % (units - place)]);
  }
  drawn_.resize(size);
  if (context.recount.scope == Recount::Scope::one_unit && size == 1) drawn_[0] = context.recount.number;
  std::ranges::sort(drawn_);
}

Verdict Sample::check(std::string_view activity, const std::function<Fault(std::size_t unit)>& redo) const {
  return {.rejection =
              first_fault(drawn_.size(), activity, context_, [&](std::size_t place) { return redo(drawn_[place]); }),
          .evidence = {count_fact("drawn", drawn_.size()), count_fact(noun_, units_)}};
}

Verdict Sample::acceptance(Facts metrics, const std::string& proved, std::string_view claim) const {
  const bool is_complete = drawn_.size() == units_;
  Facts facts{{"proved", is_complete ? formatted("{}; {}, by a full recount", proved, claim) : proved},
              {"audited", is_complete ? "nothing is left to chance" : formatted("{}, on a sample of {}", claim, noun_)},
              {"complete", is_complete},
              count_fact("recounted", drawn_.size()),
              count_fact(noun_, units_)};
  if (is_complete) return {.metrics = std::move(metrics), .evidence = std::move(facts)};
  facts.push_back({"detects_one_wrong", chance_to_detect(units_, drawn_.size(), 1)});
  for (const int percent : {1, 5, 10})
    facts.push_back({formatted("detects_{}_percent_wrong", percent),
                     chance_to_detect(units_, drawn_.size(), divide_up(units_ * percent, 100))});
  return {.metrics = std::move(metrics), .evidence = std::move(facts), .sampled = true};
}

}  // namespace seedjudge::census
