#include "runs/compare/duel.hpp"

namespace seedjudge {
namespace {

/// For a duel in which one side is surely ahead on a typical instance.
Duel::Finding judge_leader(const Duel& duel) {
  const std::size_t own_failures = duel.second_leads ? duel.second_failures : duel.first_failures;
  const std::size_t other_failures = duel.second_leads ? duel.first_failures : duel.second_failures;
  if (own_failures > other_failures) return Duel::Finding::ahead_but_fails_more;
  // With failures about, the mean is of instances that the solvers chose, so it is not heard.
  if (other_failures == 0 && (duel.second_leads ? -1 : 1) * duel.mean_lead->value <= 0)
    return Duel::Finding::ahead_but_worse_mean;
  return Duel::Finding::better;
}

}  // namespace

Duel Duel::reversed() const {
  Duel duel = *this;
  duel.second_leads = finding != Finding::alike && finding != Finding::too_early && !second_leads;
  std::swap(duel.wins, duel.losses);
  std::swap(duel.first_failures, duel.second_failures);
  for (auto* lead : {&duel.median_lead, &duel.mean_lead})
    if (*lead) *lead = {-(*lead)->value, -(*lead)->high, -(*lead)->low};
  return duel;
}

Duel duel_of(std::span<const double> first, std::span<const double> second, double confidence, double margin) {
  Duel duel;
  std::vector<double> untied_leads;
  std::vector<double> valid_leads;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double lead = lead_of(first[i], second[i]);
    ++(lead > 0 ? duel.wins : lead < 0 ? duel.losses : duel.ties);
    duel.first_failures += first[i] == failed_merit ? 1 : 0;
    duel.second_failures += second[i] == failed_merit ? 1 : 0;
    if (lead != 0) untied_leads.push_back(lead);
    if (first[i] != failed_merit && second[i] != failed_merit) valid_leads.push_back(lead);
  }
  duel.both_valid = valid_leads.size();
  if (!valid_leads.empty()) duel.mean_lead = statistics::estimate_mean(valid_leads, confidence);
  if (untied_leads.empty()) {
    duel.finding = Duel::Finding::alike;
    return duel;
  }

  const auto lead = duel.median_lead.emplace(statistics::estimate_median(std::move(untied_leads), confidence));
  duel.second_leads = lead.high < -margin;
  if (lead.low > margin || duel.second_leads)
    duel.finding = judge_leader(duel);
  else if (lead.low >= -margin && lead.high <= margin)
    duel.finding = Duel::Finding::alike;
  return duel;
}

}  // namespace seedjudge
