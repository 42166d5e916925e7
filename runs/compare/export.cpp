#include "runs/compare/export.hpp"

#include "arena/json.hpp"
#include "common/report/csv.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"
#include "runs/compare/wording.hpp"

namespace seedjudge {
namespace {

constexpr int comparison_csv_version = 1;

Facts standing_facts(const Comparison& comparison, std::size_t who) {
  const Standing& standing = comparison.standings[who];
  Facts facts{{"name", comparison.entrants[who].name},
              {"solver", comparison.entrants[who].solver},
              {"sealed", comparison.entrants[who].sealed},
              {"proved", comparison.entrants[who].proved},
              count_fact("valid", standing.valid),
              count_fact("invalid", comparison.instances() - standing.valid),
              count_fact("best", standing.best)};
  if (standing.flawless()) facts.push_back({"mean", comparison.value_of(*standing.valid_mean)});
  if (standing.valid_mean) facts.push_back({"mean_of_valid", comparison.value_of(*standing.valid_mean)});
  if (standing.median != failed_score) facts.push_back({"median", comparison.value_of(standing.median)});
  facts.push_back({"median_seconds", standing.median_seconds.count()});
  return facts;
}

Facts pairing_facts(const Comparison& comparison, const Pairing& pairing) {
  const Duel& duel = pairing.duel;
  Facts facts{{"first", comparison.entrants[pairing.first].name},
              {"second", comparison.entrants[pairing.second].name},
              count_fact("wins", duel.wins),
              count_fact("ties", duel.ties),
              count_fact("losses", duel.losses),
              count_fact("both_valid", duel.both_valid)};
  const auto add = [&](const std::string& name, const std::optional<statistics::Estimate>& estimate) {
    if (!estimate) return;
    for (const auto& [suffix, lead] :
         {std::pair{"", estimate->value}, {"_low", estimate->low}, {"_high", estimate->high}})
      if (std::isfinite(lead)) facts.push_back({name + suffix, comparison.difference_of(lead)});
  };
  const std::string lead = comparison.ranking == Ranking::time ? "speedup" : "difference";
  add("median_" + lead, duel.median_lead);
  add("mean_" + lead, duel.mean_lead);
  facts.push_back({"finding", std::string{name_of(duel.finding)}});
  if (duel.finding != Duel::Finding::alike && duel.finding != Duel::Finding::too_early)
    facts.push_back({"leader", comparison.entrants[pairing.leader()].name});
  facts.push_back({"verdict", pairing_sentence(comparison, pairing)});
  return facts;
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  Facts facts{{"challenge", comparison.challenge},
              {"ranking", std::string{name_of(comparison.ranking)}},
              count_fact("instances", comparison.instances()),
              {"confidence", comparison.confidence},
              {"verdict", verdict_sentence(comparison)}};
  if (comparison.winner) facts.push_back({"winner", comparison.entrants[*comparison.winner].name});
  facts.push_back({"warnings", comparison.warnings});
  FactRows runs{"runs"};
  for (std::size_t who = 0; who < comparison.entrants.size(); ++who)
    runs.rows.push_back(standing_facts(comparison, who));
  FactRows pairs{"pairs"};
  for (const Pairing& pairing : comparison.pairings) pairs.rows.push_back(pairing_facts(comparison, pairing));
  return facts_json(facts, std::array{std::move(runs), std::move(pairs)});
}

void write_comparison_csv(const Comparison& comparison, OutputFile& file) {
  file.write("format,instance_hash,nonce,run,solver,valid,fault,quality,seconds\n");
  for (std::size_t i = 0; i < comparison.instances(); ++i)
    for (const Entrant& entrant : comparison.entrants) {
      const InstanceResult& result = entrant.results[i];
      const bool has_quality = result.valid() && comparison.ranking == Ranking::quality;
      file.write(formatted("{},{},{},{},{},{},{},{}\n", comparison_csv_version, csv_text(result.instance.hex()),
                           result.nonce, csv_text(entrant.name), csv_text(entrant.solver),
                           result.valid() ? "true," : "false," + csv_text(result.fault),
                           has_quality ? formatted("{}", result.quality) : "", shortest_text(result.seconds.count())));
    }
}

}  // namespace seedjudge
