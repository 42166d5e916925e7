#include <algorithm>

#include "common/text/format.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

/// When the board opens, closes or closed.
Html next_date(const Board& board, Phase phase) {
  if (phase == Phase::upcoming) return element("br", {}) + ("Opens " + plain_text(*board.opens));
  if (!board.closes) return {};
  return element("br", {}) + ((phase == Phase::open ? "Closes " : "Closed ") + plain_text(*board.closes));
}

Html board_card(const Call& call, const Board& board) {
  constexpr std::size_t podium = 3;
  const auto leaderboard = call.leaderboard(board);
  const auto& standings = leaderboard->standings();
  Html leaders;
  const auto& last = leaderboard->final_round();
  const bool has_final = last && last->progress.is_complete();
  for (std::size_t index = 0; index < std::min(podium, has_final ? last->places.size() : standings.size()); ++index)
    if (const Entry& entry = has_final ? last->places[index].entry : standings[index]->best(); entry.score)
      leaders +=
          element("li", name(entry.entrant) + styled("span", "number", figure_on(board, board.shown(*entry.score))));

  const std::array kinds{"Fresh seeds, by quality", "Fresh seeds, by time", "Fixed instances", "Judged from source"};
  const std::string entrants = formatted("{}{}", standings.size(), standings.size() == 1 ? " entrant" : " entrants");
  return styled(
      "section", "card",
      element("h2", link_to(board) + " " + badge(name_of(call.phase(board)))) +
          styled("p", "note",
                 Html{board.challenge->info().summary} + element("br", {}) + element("code", board.track)) +
          (leaders.markup().empty() ? styled("p", "empty", "Nobody is ranked yet.") : element("ol", leaders)) +
          styled(
              "p", "note",
              formatted("{} · {}{}", kinds[static_cast<int>(board.kind)], entrants, has_final ? " · final round" : "") +
                  next_date(call.in_force(board), call.phase(board))));
}

/// The first board that is open, or else the first of all.
const Board& suggested_board(const Call& call) {
  const auto& boards = call.rules().boards;
  const auto open = std::ranges::find(boards, Phase::open, [&](const Board& board) { return call.phase(board); });
  return open == boards.end() ? boards.front() : *open;
}

}  // namespace

HttpResponse home_page(const Call& call) {
  const ContestRules& rules = call.rules();
  Html cards;
  for (const Board& board : rules.boards) cards += board_card(call, board);
  const Board& suggested = suggested_board(call);
  const bool is_judged = suggested.kind == BoardKind::judged;
  const Html content =
      (rules.statement ? rules.statement->html
                       : styled("p", "lead", "Every answer is verified on the organiser's machines.")) +
      styled("div", "cards", cards) + element("h2", "Take part") +
      element("p", "Ask the organiser for a token. One command then enters a board and waits for the verdict:") +
      element("pre", formatted("export SEEDJUDGE_TOKEN=your-token\nseedjudge submit {}{} --server ", suggested.name,
                               is_judged ? " --solver ./solver" : "") +
                         styled("span", "origin", call.request.host)) +
      element("p", is_judged ? "The page of " + link_to(suggested) + " has a solver folder to start from."
                             : "Add " + element("code", "--exec './solver {instance} {solution}'") +
                                   " for a solver of your own.");
  return {.type = html_type, .text = framed(call, "", name(rules.title), content)};
}

}  // namespace seedjudge::contest::web
