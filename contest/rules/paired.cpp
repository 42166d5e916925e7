#include "contest/rules/paired.hpp"

#include <cmath>

#include "common/report/statistics.hpp"

namespace seedjudge::contest {

PairedComparison compare_in_pairs(const Entry& first, const Entry& second, Ranking ranking,
                                  std::span<const std::size_t> legs) {
  const bool by_time = ranking == Ranking::time;
  const std::size_t instances = std::min(first.by_instance.size(), second.by_instance.size());
  PairedComparison comparison{.told_apart = first.solved != second.solved};
  std::vector<double> leads;
  std::vector<double> leg_means;
  for (std::size_t leg = 0, at = 0; at < instances; ++leg) {
    const std::size_t earlier = leads.size();
    for (const std::size_t end = std::min(at + (leg < legs.size() ? legs[leg] : 1), instances); at < end; ++at) {
      const std::optional<double>& ours = first.by_instance[at];
      const std::optional<double>& theirs = second.by_instance[at];
      comparison.wins += ours > theirs ? 1 : 0;
      comparison.losses += ours < theirs ? 1 : 0;
      if (ours && theirs) leads.push_back(by_time ? std::log(*theirs / *ours) : *ours - *theirs);
    }
    if (leads.size() > earlier) leg_means.push_back(statistics::mean(std::span{leads}.subspan(earlier)));
  }
  if (leads.empty()) return comparison;

  const auto shown_lead = [&](double lead) { return by_time ? std::expm1(lead) : lead; };
  const double lead = statistics::mean(leads);
  comparison.lead = shown_lead(lead);
  if (leg_means.size() < 2) return comparison;
  const statistics::IntervalEstimate estimate = statistics::estimate_mean(leg_means, paired_confidence);
  const double margin = estimate.high - estimate.value;
  comparison.interval = {shown_lead(lead - margin), shown_lead(lead + margin)};
  comparison.told_apart |= std::abs(lead) > std::max(margin, by_time ? least_told_speedup : 0);
  return comparison;
}

}  // namespace seedjudge::contest
