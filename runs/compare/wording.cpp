#include "runs/compare/wording.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

std::string count_figure(std::size_t count) { return pages::figure(static_cast<double>(count)); }

using pages::counted;

std::string confidence_figure(const Comparison& comparison) {
  return pages::figure(100 * comparison.confidence, 8) + '%';
}

/// ", typically by 1,200 in quality (95% interval 900 to 1,500)", for the side that leads.
std::string size_clause(const Comparison& comparison, const Duel& duel) {
  const statistics::IntervalEstimate lead = *(duel.second_leads ? duel.reversed() : duel).median_lead;
  if (!std::isfinite(lead.value)) return ", mostly because the other fails";
  const std::string size = pages::figure(comparison.difference_of(lead.value), 3);
  return formatted("{} typically {}{}{} interval {})", duel.ties > 0 ? "; where they differ, it is" : ", and is", size,
                   comparison.ranking == Ranking::time ? " times as fast ("
                   : comparison.better == Better::more ? " higher in quality ("
                                                       : " lower (",
                   confidence_figure(comparison), interval_figure(comparison, lead));
}

std::string alike_sentence(const Comparison& comparison, const Pairing& pairing, const std::string& both) {
  const std::string instances = counted(comparison.instances(), "instance");
  if (pairing.duel.both_valid == 0) return formatted("{} have no valid solution on {}.", both, instances);
  if (!pairing.duel.median_lead) return formatted("{} tie everywhere, on {}.", both, instances);
  return formatted("{} are typically as fast as each other, within {}%, on {}.", both,
                   pages::figure(100 * (time_margin - 1)), instances);
}

}  // namespace

std::string lead_figure(const Comparison& comparison, double lead) {
  if (!std::isfinite(lead)) return lead > 0 ? "the other fails" : "it fails";
  return comparison.ranking == Ranking::time ? pages::figure(comparison.difference_of(lead), 3) + "×"
                                             : pages::signed_figure(lead, 3);
}

std::string interval_figure(const Comparison& comparison, const statistics::IntervalEstimate& lead) {
  const bool by_time = comparison.ranking == Ranking::time;
  const auto end = [&](double value) -> std::string {
    if (std::isfinite(value)) return lead_figure(comparison, value);
    return value > 0 ? (by_time ? "∞" : "+∞") : (by_time ? "0×" : "-∞");
  };
  return formatted("{} to {}", end(lead.low), end(lead.high));
}

std::string scope_phrase(const Comparison& comparison) {
  return formatted("{}, ranked by {}{}, on {}{}", comparison.challenge, name_of(comparison.ranking),
                   comparison.better == Better::less ? ", less being better" : "",
                   counted(comparison.instances(), "shared instance"),
                   comparison.tracks.size() > 1 ? " of " + counted(comparison.tracks.size(), "track") : "");
}

std::string pairing_sentence(const Comparison& comparison, const Pairing& pairing) {
  const Duel& duel = pairing.duel;
  const std::string& leader = comparison.entrants[pairing.leader()].name;
  const std::string& trailer = comparison.entrants[pairing.trailer()].name;
  const std::string failures =
      formatted("{} fails on {} and {} on {}.", leader,
                count_figure(duel.second_leads ? duel.second_failures : duel.first_failures), trailer,
                count_figure(duel.second_leads ? duel.first_failures : duel.second_failures));
  const std::string unequal_failures = duel.first_failures == duel.second_failures ? "" : ' ' + failures;
  const std::string record =
      formatted("wins {} and loses {} of {}", count_figure(duel.second_leads ? duel.losses : duel.wins),
                count_figure(duel.second_leads ? duel.wins : duel.losses), counted(comparison.instances(), "instance"));
  const std::string undecided = formatted("There is no winner: {} {} against {}, but ", leader, record, trailer);
  switch (duel.finding) {
    case Duel::Finding::better:
      return formatted("{} is better than {}: it {}{}.{}", leader, trailer, record, size_clause(comparison, duel),
                       unequal_failures);
    case Duel::Finding::ahead_but_fails_more:
      return undecided + failures;
    case Duel::Finding::ahead_but_worse_mean:
      return undecided + "its losses outweigh its wins.";
    case Duel::Finding::ahead_but_unfinished:
      return undecided + "it is unfinished.";
    case Duel::Finding::alike:
      return alike_sentence(comparison, pairing, formatted("{} and {}", leader, trailer)) + unequal_failures;
    case Duel::Finding::too_early:
      break;
  }
  return formatted("It is too early to say whether {} or {} is better: {} {}.{} Run more nonces.", leader, trailer,
                   leader, record, unequal_failures);
}

std::string verdict_sentence(const Comparison& comparison) {
  if (comparison.pairings.size() == 1) return pairing_sentence(comparison, comparison.pairings.front());
  if (comparison.winner)
    return formatted("{} is better than each of the other {} runs, with {} confidence.",
                     comparison.entrants[*comparison.winner].name, comparison.entrants.size() - 1,
                     confidence_figure(comparison));
  const bool open = std::ranges::any_of(
      comparison.pairings, [](const Pairing& pairing) { return pairing.duel.finding == Duel::Finding::too_early; });
  return open ? "It is too early to say that one run is better than all the others."
              : "No run is better than all the others.";
}

}  // namespace seedjudge
