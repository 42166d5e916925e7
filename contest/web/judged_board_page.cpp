#include <algorithm>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

Html against_next_cell(const Board& board, const Place& place, bool is_final) {
  if (!place.against_next) return {};
  const PairedComparison& pair = *place.against_next;
  const std::string figures =
      formatted("{}better on {}, worse on {}", pair.lead ? "lead " + lead_figure(board, *pair.lead) + "; " : "",
                pair.wins, pair.losses);
  if (!is_final) return styled("span", "note", figures);
  return element("span", (pair.told_apart ? Html{"ahead"} : element("strong", "cannot be told apart")) +
                             element("br", {}) + styled("span", "note", figures));
}

/// The baselines stand among the entrants, where their results put them.
Html places_table(const Board& board, std::span<const Place> places, std::span<const Entry> baselines, bool is_final) {
  TableRows rows;
  const auto add_row = [&](const Entry& entry, const Html& rank, const Html& who, const Html& against_next) {
    const auto instances = std::ssize(entry.by_instance);
    const std::string solved = instances == 0 ? "–" : formatted("{} of {}", entry.solved, instances);
    rows.push_back({rank, who, link(formatted("/attempts/{}", entry.id), name(entry.solver)),
                    entry.score ? element("strong", figure_on(board, board.shown(*entry.score))) : "none",
                    entry.solved < instances ? styled("span", "bad", solved) : Html{solved}, against_next});
  };
  const auto add_baselines_ahead_of = [&](const Entry& entry) {
    for (; !baselines.empty() && ranks_before(baselines.front(), entry); baselines = baselines.subspan(1))
      add_row(baselines.front(), "–", badge("baseline"), {});
  };
  for (const Place& place : places) {
    add_baselines_ahead_of(place.entry);
    add_row(place.entry, rank_mark(place.rank), element("strong", name(place.entry.entrant)),
            against_next_cell(board, place, is_final));
  }
  add_baselines_ahead_of({});
  if (rows.empty()) return styled("p", "verdict", "Nobody has entered yet.");
  return element(
      "div", {{"id", is_final ? "final" : "ranking"}, {"class", "ranking"}},
      pages::table(
          {{"Rank"}, {"Entrant"}, {"Solver"}, {"Score", true}, {"Solved", true}, {"Against the next entrant", true}},
          rows));
}

Html final_section(const Board& board, const FinalRound& last) {
  const Html heading = element("h2", "Final round");
  if (!last.progress.is_complete())
    return heading + styled("p", "verdict",
                            formatted("It began at {}, and {} of its {} jobs are judged.", plain_text(last.started),
                                      last.progress.judged, last.progress.jobs));
  Html unjudged;
  for (const std::string& entrant : last.unjudged) unjudged += " " + name(entrant);
  return heading +
         styled("p", "note",
                formatted("One entry of each entrant was run again at {}, on {}. Neighbours are told apart only with "
                          "{:g}% confidence.",
                          plain_text(last.started), last.has_new_instances ? "new instances" : "the main round's files",
                          100 * paired_confidence)) +
         (last.unjudged.empty()
              ? Html{}
              : styled("p", "warning",
                       "The workers failed at these entrants' solvers, so they have no place yet:" + unjudged)) +
         places_table(board, last.places, last.baselines, /*is_final=*/true);
}

Html machine_of(const Board& board, const JudgedStandings& judged) {
  const std::string& kind = board.terms.machine;
  if (judged.hardware) return kind == any_machine ? *judged.hardware : formatted("{}: {}", kind, *judged.hardware);
  return kind == any_machine ? "that of the first worker to judge an entry" : kind;
}

Html public_instances_of(const Board& board, Phase phase) {
  const InstanceSet& shown = board.terms.shown;
  if (shown.nonces == 0) return "none";
  if (shown.files.empty())
    return formatted("{}, with their logs, as in ", shown.nonces) +
           element("code", formatted("seedjudge solve {} --track {} --seed {} --nonce 0 --solver ./solver",
                                     board.challenge->name(), board.track, public_seed));
  return phase == Phase::upcoming ? Html{"secret until the board opens"} : input_links(board);
}

Html judged_rules_section(const Board& board, const JudgedStandings& judged, Phase phase) {
  const Terms& terms = board.terms;
  const auto mebibytes = [](std::int64_t bytes) { return pages::figure(bytes / 0x1p20) + " MiB"; };
  Definitions list{
      {"Machine", machine_of(board, judged)},
      {"Hidden instances", formatted("{}{}, the same for everyone", terms.hidden.size(),
                                     terms.hidden.files.empty() ? "" : " from the organiser's files")},
      {"Public instances", public_instances_of(board, phase)},
      {"Limits", formatted("{} an instance, {} of memory, {} to build, {} of source, and {} entries a day",
                           pages::duration_figure(Seconds{terms.time_limit}.count()), mebibytes(terms.memory_limit),
                           pages::duration_figure(Seconds{terms.build_time}.count()), mebibytes(board.max_source),
                           board.attempts_per_day)}};
  add_common_rules(list, board, " --solver ./solver");
  return element("h2", "Rules") +
         element("p", formatted("The organiser's workers build and run each entry in a sandbox, without a network. "
                                "More solved instances "
                                "come first, and then the better {} on them. An entrant's best entry counts, so trying "
                                "again costs nothing.",
                                board.ranking == Ranking::time ? "geometric mean of the time" : "mean quality")) +
         definitions(list);
}

}  // namespace

Html judged_board_sections(const Board& board, const Leaderboard& leaderboard, Phase phase, const Html& activity) {
  const JudgedStandings& judged = leaderboard.judged();
  const Html last =
      judged.final_round ? final_section(board, *judged.final_round) + element("h2", "Main round") : Html{};
  return last + places_table(board, judged.places, judged.baselines, /*is_final=*/false) + activity +
         judged_rules_section(board, judged, phase);
}

}  // namespace seedjudge::contest::web
