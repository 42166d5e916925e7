#include "runs/compare/comparison_report.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "runs/compare/plots.hpp"
#include "runs/compare/wording.hpp"
#include "runs/swamped_score.hpp"

namespace seedjudge {
namespace {

using report::Fields;
using report::Role;
using report::Table;
using report::Value;
using report::when;

/// The solver with those of its settings that tell it from another entrant.
std::string distinctive_solver(const Comparison& comparison, const ComparedRun& entrant) {
  // A command or a folder's hash would crowd out the figures.
  constexpr std::size_t longest = 24;
  std::string text = pages::shortened(entrant.solver, longest);
  for (const auto& setting : entrant.settings.values()) {
    const auto differs = [&](const ComparedRun& other) {
      return other.solver == entrant.solver && std::ranges::count(other.settings.values(), setting) == 0;
    };
    const bool is_alone = std::ranges::count(comparison.entrants, entrant.solver, &ComparedRun::solver) == 1;
    if (!setting.second.empty() && (is_alone || std::ranges::any_of(comparison.entrants, differs)))
      text += formatted(" {}={}", setting.first, setting.second);
  }
  return text;
}

std::string_view finding_for_first(const Duel& duel) {
  if (duel.finding == Duel::Finding::better) return duel.second_leads ? "worse" : "better";
  if (duel.finding == Duel::Finding::alike) return "alike";
  return duel.finding == Duel::Finding::too_early ? "too early" : "undecided";
}

/// How an entrant fares against the leader. These are blank for the leader itself.
Fields leader_columns(const Comparison& comparison, std::size_t who) {
  const bool trails = who != comparison.leader();
  const Duel duel = trails ? comparison.duel_between(who, comparison.leader()) : Duel{};
  return {{"", when(trails, formatted("{}/{}/{}", duel.wins, duel.ties, duel.losses)), "won/tied/lost",
           pages::plain_figure},
          {"", duel.median_lead ? Value(lead_figure(comparison, duel.median_lead->value)) : Value(),
           comparison.ranking == Ranking::time ? "speed-up" : "lead", pages::plain_figure},
          {"", when(trails, finding_for_first(duel)), "finding"}};
}

/// An entrant's score for programs and for people, on one of the comparison's tracks or else on all.
Fields score_columns(const Comparison& comparison, std::size_t who, std::optional<std::size_t> track = std::nullopt) {
  const ComparedRun& first = comparison.entrants.front();
  std::vector<double> qualities;
  bool is_swamped = false;
  for (std::size_t i = 0; i < comparison.instances(); ++i) {
    const ScoredTrack& own_track = first.tracks[first.results[i].track];
    if (track && own_track.name != comparison.tracks[*track]) continue;
    if (const InstanceResult& result = comparison.entrants[who].results[i]; result.valid())
      qualities.push_back(result.quality.number());
    else
      is_swamped |= runs::failure_swamps_score({comparison.ranking, comparison.better, own_track.worst});
  }
  const Placing& standing = comparison.standings[who];
  const double score = track ? standing.track_scores[*track] : standing.score;
  std::optional<double> mean;
  if (!qualities.empty()) mean = statistics::mean(qualities);
  return {{"score", score},
          {"", is_swamped ? Value(runs::swamped_score_figure(mean)) : score, "score", pages::plain_figure}};
}

std::string score_note(const Comparison& comparison) {
  if (comparison.ranking == Ranking::time)
    return "The score is the mean of solves per second, where a failure counts as 0.";
  const std::optional<Quality>& worst = comparison.entrants.front().tracks.front().worst;
  return worst ? formatted("The score is the mean quality, where a failure counts as {}.",
                           pages::figure(worst->number(), 15))
               : "The score is the mean quality, but a failure outweighs any quality.";
}

Fields standing_row(const Comparison& comparison, std::size_t who) {
  const ComparedRun& entrant = comparison.entrants[who];
  const Placing& standing = comparison.standings[who];
  const auto mean = standing.valid_mean ? Value(comparison.value_of(*standing.valid_mean)) : Value();
  const bool is_unsealed = !entrant.sealed && !entrant.verified;
  return Fields{{"rank", standing.rank, "rank"},
                {"name", entrant.name},
                {"", entrant.name + (is_unsealed ? " (unsealed)" : "") + (entrant.proved ? "" : " (sampled)"), "run"},
                {"solver", entrant.solver_with_settings()},
                {"", distinctive_solver(comparison, entrant), "solver"},
                {"settings", entrant.settings}} +
         score_columns(comparison, who) +
         Fields{
             {"sealed", entrant.sealed},
             {"proved", entrant.proved},
             {"valid", standing.valid},
             {"invalid", comparison.instances() - standing.valid},
             {"", formatted("{} of {}", standing.valid, comparison.instances()), "valid", pages::plain_figure},
             {"best", standing.best},
             {"mean", when(standing.flawless(), mean)},
             {"mean_of_valid", mean},
             {"median", when(standing.median != failed_merit, comparison.value_of(standing.median))},
             {"median_seconds", when(entrant.timed, standing.median_seconds), "median time", pages::duration_figure}} +
         leader_columns(comparison, who);
}

Fields estimate_fields(const Comparison& comparison, const std::string& key,
                       const std::optional<statistics::IntervalEstimate>& estimate) {
  if (!estimate) return {};
  const auto finite = [&](double lead) { return when(std::isfinite(lead), comparison.difference_of(lead)); };
  return {
      {key, finite(estimate->value)}, {key + "_low", finite(estimate->low)}, {key + "_high", finite(estimate->high)}};
}

Fields pairing_row(const Comparison& comparison, const Pairing& pairing) {
  const Duel& duel = pairing.duel;
  const std::string lead = comparison.ranking == Ranking::time ? "speedup" : "difference";
  const bool has_leader = duel.finding != Duel::Finding::alike && duel.finding != Duel::Finding::too_early;
  return Fields{{"first", comparison.entrants[pairing.first].name},
                {"second", comparison.entrants[pairing.second].name},
                {"wins", duel.wins},
                {"ties", duel.ties},
                {"losses", duel.losses},
                {"both_valid", duel.both_valid}} +
         estimate_fields(comparison, "median_" + lead, duel.median_lead) +
         estimate_fields(comparison, "mean_" + lead, duel.mean_lead) +
         Fields{{"finding", name_of(duel.finding)},
                {"leader", when(has_leader, comparison.entrants[pairing.leader()].name)},
                {"verdict", pairing_sentence(comparison, pairing)}};
}

/// The entrants on each track, from the best down.
Table track_table(const Comparison& comparison) {
  std::vector<Fields> rows;
  for (std::size_t track = 0; track < comparison.tracks.size(); ++track) {
    const auto score_of = [&](std::size_t who) { return comparison.standings[who].track_scores[track]; };
    std::vector<std::size_t> order = comparison.order;
    std::ranges::sort(order, std::greater{}, [&](std::size_t who) {
      return std::pair{oriented(score_of(who), comparison.better), order.size() - comparison.standings[who].rank};
    });
    for (const std::size_t who : order)
      rows.push_back(
          Fields{{"track", comparison.tracks[track], "track"}, {"run", comparison.entrants[who].name, "run"}} +
          score_columns(comparison, who, track));
  }
  return Table::of(std::move(rows));
}

Fields instance_row(const Comparison& comparison, std::size_t index) {
  const ComparedRun& entrant = comparison.entrants[index % comparison.entrants.size()];
  const InstanceResult& result = entrant.results[index / comparison.entrants.size()];
  return {{"instance_hash", result.instance.hex()},
          {"nonce", result.nonce},
          {"run", entrant.name},
          {"solver", entrant.solver_with_settings()},
          {"valid", result.valid()},
          {"fault", report::unless_empty(result.fault)},
          {"quality", when(result.valid() && comparison.ranking == Ranking::quality, result.quality)},
          {"seconds", when(entrant.timed, result.seconds)},
          {"track", entrant.tracks[result.track].name}};
}

/// The leader against each of the others, with the intervals.
pages::Html duels_html(const Comparison& comparison) {
  const bool by_time = comparison.ranking == Ranking::time;
  std::vector<Fields> rows;
  for (const std::size_t who : std::span{comparison.order}.subspan(1)) {
    const Duel duel = comparison.duel_between(comparison.leader(), who);
    Fields& row = rows.emplace_back(Fields{{"", comparison.entrants[who].name, "the leader against"}});
    for (const auto& [label, lead] : {std::pair{by_time ? "median speed-up" : "median lead", duel.median_lead},
                                      {by_time ? "mean speed-up" : "mean lead", duel.mean_lead}}) {
      row.push_back({"", lead ? lead_figure(comparison, lead->value) : "none", label, pages::plain_figure});
      row.push_back({"", lead ? interval_figure(comparison, *lead) : "none", "interval", pages::plain_figure});
    }
    row.push_back({"", duel.both_valid, "both valid on"});
  }
  const std::string note = formatted("With {}% confidence, the medians' intervals hold for all pairs of runs at once.",
                                     pages::figure(100 * comparison.confidence, 8));
  return report::html_of(Table::of(std::move(rows))) + pages::styled("p", "note", note);
}

pages::Html terms_html(const Comparison& comparison) {
  std::vector<Fields> rows;
  for (const std::size_t who : comparison.order) {
    const ComparedRun& entrant = comparison.entrants[who];
    std::vector<std::string> machine{entrant.processors.begin(), entrant.processors.end()};
    machine.insert(machine.end(), entrant.gpus.begin(), entrant.gpus.end());
    rows.push_back({{"", entrant.name, "run"},
                    {"", entrant.solver_with_settings(), "solver"},
                    {"", entrant.instances, "instances"},
                    {"", entrant.time_limit, "time limit", pages::duration_figure},
                    {"", std::move(machine), "machine"}});
  }
  return report::html_of(Table::of(std::move(rows)));
}

void show_ranking(report::Document& document, const Comparison& comparison) {
  const std::vector<ComparedRun>& entrants = comparison.entrants;
  document.show(Role::title, entrants.size() == 2 ? formatted("{} against {}", entrants[0].name, entrants[1].name)
                                                  : formatted("{} runs compared", entrants.size()));
  document.show(Role::lead, scope_phrase(comparison));
  for (const std::string& warning : comparison.warnings) document.show(Role::warning, warning);
  if (comparison.tracks.size() > 1) {
    document.show(track_table(comparison));
    document.show(Role::heading, "On all tracks");
  }
  document.show(Table{entrants.size(), [&](std::size_t i) { return standing_row(comparison, comparison.order[i]); }});
  document.show(Role::note, score_note(comparison));
  document.show(Role::note, formatted("The last columns compare each run with {}; the {} is the median, without ties.",
                                      entrants[comparison.leader()].name,
                                      comparison.ranking == Ranking::time ? "speed-up" : "lead"));
  document.show(Role::verdict, verdict_sentence(comparison));
}

}  // namespace

report::Document report_of(const Comparison& comparison) {
  const std::vector<ComparedRun>& entrants = comparison.entrants;
  report::Document document;
  show_ranking(document, comparison);
  document.show([&] { return comparison_plots(comparison); });
  document.show([&] { return duels_html(comparison) + terms_html(comparison); });

  document.add({{"challenge", comparison.challenge},
                {"ranking", name_of(comparison.ranking)},
                {"better", when(comparison.better == Better::less, name_of(Better::less))},
                {"instances", comparison.instances()},
                {"confidence", comparison.confidence},
                {"verdict", verdict_sentence(comparison)},
                {"winner", when(comparison.winner.has_value(), entrants[comparison.leader()].name)},
                {"leader", entrants[comparison.leader()].name},
                {"warnings", comparison.warnings}});
  document.add("runs", {entrants.size(), [&](std::size_t who) { return standing_row(comparison, who); }});
  document.add("pairs", {comparison.pairings.size(),
                         [&](std::size_t index) { return pairing_row(comparison, comparison.pairings[index]); }});
  document.add("tracks", track_table(comparison));
  document.csv = {comparison.instances() * entrants.size(),
                  [&](std::size_t index) { return instance_row(comparison, index); }};
  return document;
}

}  // namespace seedjudge
