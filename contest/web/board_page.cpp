#include <cmath>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

constexpr std::size_t most_rows = 100;
/// How many entrants get a line in the plot. Their intervals set the scale of the bars.
constexpr std::size_t most_leaders = 8;

/// The interval and the mean, on a scale that all rows share, with better to the right.
Html interval_bar(const Entry& entry, const Interval& range) {
  const auto place = [&](double value) {
    const double share = range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
    return formatted("{}%", std::lround(100 * std::clamp(share, 0.0, 1.0)));
  };
  const auto line = [&](const char* style, const std::string& from, const std::string& to) {
    return element("line", {{"class", style}, {"x1", from}, {"x2", to}, {"y1", "50%"}, {"y2", "50%"}}, {});
  };
  return element("svg", {{"class", "interval"}, {"aria-hidden", "true"}},
                 line("track", "0%", "100%") + line("span", place(entry.interval->low), place(entry.interval->high)) +
                     element("circle", {{"cx", place(entry.mean)}, {"cy", "50%"}, {"r", "3.5"}}, {}));
}

Html ranking_table(const Board& board, const Leaderboard& leaderboard) {
  const bool fixed = board.kind == BoardKind::fixed;
  const auto standings = std::span{leaderboard.standings()}.first(std::min(most_rows, leaderboard.standings().size()));
  if (standings.empty())
    return styled("p", "verdict", "Nobody has entered yet. The first place is yours for the taking.");
  Interval range{HUGE_VAL, -HUGE_VAL};
  for (const auto& standing : standings.first(std::min(most_leaders, standings.size())))
    if (const auto& interval = standing->best().interval)
      range = {std::min(range.low, interval->low), std::max(range.high, interval->high)};

  TableRows rows;
  for (const auto& standing : standings) {
    const Entry& entry = standing->best();
    const Html rank = rank_mark(leaderboard.rank(rows.size()));
    std::vector<Html>& row = rows.emplace_back();
    row = {rank, element("strong", name(entry.entrant)),
           link(formatted("/attempts/{}", entry.latest_attempt), name(entry.solver)),
           entry.score ? element("strong", figure_on(board, board.shown(*entry.score))) : "none yet"};
    if (!fixed) row.push_back(interval_on(board, entry) + (entry.interval ? interval_bar(entry, range) : Html{}));
    row.emplace_back(formatted("{}{}", entry.values.size(), fixed ? formatted(" of {}", board.instances) : ""));
    row.push_back(
        formatted("{}", standing->attempts) +
        (standing->abandoned > 0 ? styled("span", "bad", formatted(" ({} abandoned)", standing->abandoned)) : Html{}));
  }
  std::vector<pages::Column> columns{{"Rank"},        {"Entrant"},         {"Solver"},
                                     {"Score", true}, {"Instances", true}, {"Attempts", true}};
  if (!fixed) columns.insert(columns.begin() + 4, {"Interval of the mean", true});
  return element("div", {{"id", "ranking"}, {"class", "ranking"}}, pages::table(columns, rows)) +
         (standings.size() < leaderboard.standings().size()
              ? styled("p", "note", formatted("The CSV file has all {} entrants.", leaderboard.standings().size()))
              : Html{});
}

Html progress_plot(const Board& board, const Leaderboard& leaderboard) {
  std::vector<const Standing*> leaders;
  Instant first = Instant::max();
  Instant last = Instant::min();
  for (const auto& standing : leaderboard.standings()) {
    if (standing->history.empty() || leaders.size() == most_leaders) continue;
    leaders.push_back(standing.get());
    first = std::min(first, standing->history.front().first);
    last = std::max(last, standing->history.back().first);
  }
  if (leaders.empty()) return {};

  first = std::chrono::floor<std::chrono::minutes>(first);
  std::pair<const char*, double> unit{"Seconds", 1};
  for (const auto& larger : {std::pair{"Minutes", 60.0}, {"Hours", 3600.0}, {"Days", 86400.0}})
    if (Seconds{last - first}.count() > 3 * larger.second) unit = larger;
  const auto x_of = [&](Instant time) { return Seconds{time - first}.count() / unit.second; };
  pages::Plot plot{.title = "Progress",
                   .description = "The leaders' scores over time.",
                   .x = {.title = formatted("{} since {}", unit.first, plain_text(first))},
                   .y = value_axis(board, "Score")};
  for (std::size_t style = 0; style < leaders.size(); ++style) {
    pages::Series dots{.style = style, .mark = pages::Mark::dots};
    for (const auto& [time, score] : leaders[style]->history) dots.points.push_back({x_of(time), board.shown(score)});
    pages::Series steps{leaders[style]->best().entrant, style, pages::Mark::steps, dots.points};
    steps.points.push_back({x_of(last), dots.points.back().y});
    plot.series.insert(plot.series.end(), {steps, dots});
  }
  return pages::draw(plot);
}

Html best_known_table(const Board& board, const Leaderboard& leaderboard) {
  TableRows rows;
  for (const auto& [best, entry] : leaderboard.best_known())
    if (rows.size() < most_rows)
      rows.push_back({formatted("{}", best.nonce), name(entry->entrant), link_to_attempt(best.attempt),
                      pages::figure(board.shown(best.value))});
  if (rows.empty()) return {};
  return element("h2", "Best known solutions") +
         pages::table({{"Nonce"}, {"Found first by"}, {"Attempt"}, {"Quality", true}}, rows);
}

std::string score_explained(const Board& board) {
  if (board.kind == BoardKind::fixed)
    return "The score is the mean quality of an entrant's best solution of each instance. More solved instances come "
           "first, and a tie goes to whoever got there first.";
  return formatted(
      "The score is the worse end of a confidence interval for the mean {} of all attempts under one solver name. It "
      "takes {} instances. More instances narrow the interval and more attempts widen it, so luck does not pay. A "
      "missing or rejected solution counts as {}{}",
      board.kind == BoardKind::timed ? "time, by the server's clock," : "quality", least_ranked_instances,
      figure_on(board, board.shown(board.worst_value())),
      board.kind == BoardKind::timed || board.penalty_sinks ? "." : ", as does a worse one.");
}

Html instances_of(const Board& board, Phase phase) {
  if (board.kind != BoardKind::fixed)
    return formatted("{} to {} an attempt, with {} for each{}", board.least_nonces, board.most_nonces,
                     pages::duration_figure(Seconds{board.time_per_nonce}.count()),
                     board.sample < board.most_nonces ? formatted("; a sample of {} counts", board.sample) : "");
  if (phase == Phase::upcoming) return "secret until the board opens";
  if (board.seed)
    return formatted("nonces 0 to {}, as in ", board.instances - 1) +
           element("code", formatted("seedjudge generate {} --track {} --seed {} --nonce 0", board.challenge->name(),
                                     board.track, board.seed->hex()));
  return input_links(board);
}

Html rules_section(const Board& board, Phase phase) {
  Definitions terms{
      {"Instances", instances_of(board, phase)},
      {"Limits", formatted("{} attempts a day{}, and {} MiB a solution", board.attempts_per_day,
                           board.instances > 1 ? " for each instance" : "", pages::figure(board.max_upload / 0x1p20))}};
  add_common_rules(terms, board, board.challenge->info().folder ? " --challenge DIR" : "");
  return element("h2", "Rules") + element("p", score_explained(board)) + definitions(terms);
}

Html answer_board_sections(const Board& board, const Leaderboard& leaderboard, Phase phase, const Html& activity) {
  return styled("p", "note",
                formatted("This board measures answers, not authorship: entrants solve on their own machines, with any "
                          "program.{}",
                          board.kind == BoardKind::timed ? " A time includes their hardware and their network." : "")) +
         ranking_table(board, leaderboard) + best_known_table(board, leaderboard) + activity +
         rules_section(board, phase);
}

}  // namespace

HttpResponse board_page(const Call& call) {
  constexpr std::int64_t latest = 8;
  const Board& board = call.board();
  const Phase phase = call.phase(board);
  const auto leaderboard = call.leaderboard(board);
  const auto render = [&] {
    const std::string path = "/boards/" + board.name;
    const auto attempts = call.store().read([&](Database& database) {
      return list_attempts(database, {.board = board.name, .limit = latest, .with_disqualified = false});
    });
    Html actions = link(path + "/compare", "Compare entries") + link(path + "/attempts", "All attempts") +
                   link(formatted("/api/v1{}/leaderboard.csv", path), "CSV");
    if (board.kind == BoardKind::fixed && phase == Phase::open)
      actions += link("/upload?board=" + board.name, "Upload");
    const bool is_judged = board.kind == BoardKind::judged;
    if (is_judged && phase != Phase::upcoming)
      actions = link(path + "/submit", "Send an entry") + link(formatted("/api/v1{}/starter", path), "Starter folder") +
                actions;
    const Html activity =
        progress_plot(board, *leaderboard) + element("h2", "Latest attempts") + attempts_table(attempts, board);
    return framed(call, board.name, Html{board.name} + " " + badge(name_of(phase)),
                  styled("p", "lead", Html{board.challenge->info().summary} + " · " + element("code", board.track)) +
                      (board.statement && phase != Phase::upcoming ? board.statement->html : Html{}) +
                      styled("div", "actions", actions) +
                      (is_judged ? judged_board_sections : answer_board_sections)(call.in_force(board), *leaderboard,
                                                                                  phase, activity));
  };
  const std::string closes = board.closes ? plain_text(*call.contest.referee.in_force(board).closes) : "";
  return {.type = html_type,
          .shared_text = leaderboard->rendered(formatted("page {}{}", name_of(phase), closes), render)};
}

}  // namespace seedjudge::contest::web
