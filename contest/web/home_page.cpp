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
  for (const auto& standing : std::span{standings}.first(std::min(podium, standings.size())))
    if (const Entry& entry = standing->best(); entry.score)
      leaders +=
          element("li", name(entry.entrant) + styled("span", "number", figure_on(board, board.shown(*entry.score))));

  const std::array kinds{"Fresh seeds, by quality", "Fresh seeds, by time", "Fixed instances"};
  const std::string entrants = formatted("{}{}", standings.size(), standings.size() == 1 ? " entrant" : " entrants");
  return styled(
      "section", "card",
      element("h2", link_to(board) + " " + badge(name_of(call.phase(board)))) +
          styled("p", "note",
                 Html{board.challenge->info().summary} + element("br", {}) + element("code", board.track)) +
          (leaders.markup().empty() ? styled("p", "empty", "Nobody is ranked yet.") : element("ol", leaders)) +
          styled("p", "note",
                 formatted("{} · {}", kinds[static_cast<int>(board.kind)], entrants) +
                     next_date(call.in_force(board), call.phase(board))));
}

/// The first board that is open, or else the first of all.
const Board& suggested_board(const Call& call) {
  const auto& boards = call.contest.referee.rules().boards;
  const auto open = std::ranges::find(boards, Phase::open, [&](const Board& board) { return call.phase(board); });
  return open == boards.end() ? boards.front() : *open;
}

}  // namespace

HttpResponse home_page(const Call& call) {
  const ContestRules& rules = call.contest.referee.rules();
  Html cards;
  for (const Board& board : rules.boards) cards += board_card(call, board);
  const Html content =
      styled("p", "lead", "Solve on your own machine. The server regenerates each instance and verifies each answer.") +
      styled("div", "cards", cards) + element("h2", "Take part") +
      element("p", "Ask the organiser for a token. One command then registers an attempt, solves it and sends it:") +
      element("pre", formatted("export SEEDJUDGE_TOKEN=your-token\nseedjudge submit {} --server ",
                               suggested_board(call).name) +
                         styled("span", "origin", call.request.host)) +
      element("p", "Add " + element("code", "--exec './solver {instance} {solution}'") + " for a solver of your own.");
  return {.type = html_type, .text = framed(call, "", name(rules.title), content)};
}

}  // namespace seedjudge::contest::web
