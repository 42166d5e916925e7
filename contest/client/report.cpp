#include "contest/client/report.hpp"

#include <algorithm>
#include <cmath>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/rules/rules.hpp"

namespace seedjudge::contest {
namespace {

bool is_timed(const Json& board) { return text_at(board, "kind") == "timed" || board.value("ranking", "") == "time"; }

std::string value_text(const Json& board, double value) {
  return is_timed(board) ? pages::duration_figure(value) : pages::figure(value);
}

bool rests_on_sample(const Json& attempt) {
  return std::ranges::any_of(attempt.at("results"), [](const Json& result) { return !result.value("proved", true); });
}

std::string instance_name(const Json& result) {
  return formatted("{}nonce {}", result.contains("case") ? formatted("case {}, ", integer_at(result, "case")) : "",
                   integer_at(result, "nonce"));
}

/// A log of the solver or its compiler, marked so that it cannot pass for our own words.
std::string marked_log(const std::string& label, const std::string& text) {
  std::string lines = trim(text).empty() ? "" : formatted("  {}:\n", label);
  for (const std::string& line : pieces_of(text, "\r\n")) lines += formatted("  | {}\n", printable(line, "\t"));
  return lines;
}

/// What an entry's own entrant is told besides its results. Of the logs, it has the first that shows a failure.
std::string entry_text(const Json& attempt) {
  std::string text = marked_log("why", attempt.value("reason", ""));
  if (attempt.contains("place")) text += formatted("  number {} in the queue\n", integer_at(attempt, "place"));
  if (attempt.value("chosen", false)) text += "  chosen for any final round that starts from now on\n";
  if (text_at(attempt, "status") != "accepted") text += marked_log("the build printed", attempt.value("build_log", ""));
  for (const Json& result : attempt.value("public_results", Json::array())) {
    if (!result.contains("reason")) continue;
    return text + formatted("  public {}: {}\n", instance_name(result), printable(text_at(result, "reason"))) +
           marked_log("standard output", text_at(result, "stdout")) +
           marked_log("standard error", text_at(result, "stderr"));
  }
  return text;
}

std::string attempt_text(const std::string& url, const Json& board, const Json& attempt) {
  constexpr int most_reasons = 5;
  std::string reasons;
  int valid = 0;
  int rejected = 0;
  double sum = 0;
  const bool is_geometric = is_timed(board) && text_at(board, "kind") == name_of(BoardKind::judged);
  for (const Json& result : attempt.at("results")) {
    if (text_at(result, "state") == "valid") {
      ++valid;
      const double value = result.value(is_timed(board) ? "seconds" : "quality", 0.0);
      sum += is_geometric ? std::log(value) : value;
    }
    if (result.contains("reason") && ++rejected <= most_reasons)
      reasons += formatted("  {}: {}\n", instance_name(result), printable(text_at(result, "reason")));
  }
  const std::int64_t id = integer_at(attempt, "id");
  const std::string count = valid + rejected == 0 ? ""
                                                  : formatted(", {} of {}{}", valid, attempt.at("results").size(),
                                                              rests_on_sample(attempt) ? " SAMPLED" : " valid");
  const std::string mean =
      valid == 0 ? ""
                 : formatted("{}{}{}", valid == 1 ? ", " : ", mean ", is_timed(board) ? "time " : "quality ",
                             value_text(board, is_geometric ? std::exp(sum / valid) : sum / valid));
  return formatted("attempt {}: {}{}{}  {}/attempts/{}\n{}", id, printable(text_at(attempt, "status")), count, mean,
                   url, id, entry_text(attempt) + reasons);
}

std::string standing_text(const Json& board, const Json& standing, std::size_t entrants) {
  const auto shown = [&](const char* key) { return value_text(board, standing.at(key).get<double>()); };
  const std::int64_t instances = integer_at(standing, "instances");
  if (!standing.contains("rank"))
    return board.contains("instances")
               ? "not ranked yet\n"
               : formatted("not ranked yet: {} of the {} instances that it takes\n", instances, least_ranked_instances);
  return formatted(
      "rank {} of {} with {}: score {} on {}{}{}\n", integer_at(standing, "rank"), entrants,
      printable(text_at(standing, "solver")), shown("score"), instances, instances == 1 ? " instance" : " instances",
      standing.contains("low") ? formatted(", mean {} ({} to {})", shown("mean"), shown("low"), shown("high")) : "");
}

}  // namespace

SubmitReport submit_report(std::string url, const Json& board, const std::vector<Json>& attempts,
                           const Json& leaderboard) {
  if (url.ends_with('/')) url.pop_back();
  SubmitReport report;
  Json json{{"board", board.at("name")}, {"challenge", board.at("challenge")}, {"track", board.at("track")}};
  bool all_ended = true;
  for (const Json& attempt : attempts) {
    report.text += attempt_text(url, board, attempt);
    report.failed |= attempt.contains("finished") && text_at(attempt, "status") != "accepted";
    all_ended &= attempt.contains("finished");
    json["attempts"].push_back(attempt);
    json["attempts"].back().erase("format");
  }
  if (all_ended) json["valid"] = !report.failed;
  if (all_ended) json["proved"] = std::ranges::none_of(attempts, rests_on_sample);
  for (const Json& standing : leaderboard.at("standings")) {
    if (standing.at("entrant") != attempts.front().at("entrant")) continue;
    report.text += standing_text(board, standing, leaderboard.at("standings").size());
    json["standing"] = standing;
  }
  for (const Json& standing : leaderboard.value("final", Json::object()).value("standings", Json::array())) {
    if (standing.at("entrant") != attempts.front().at("entrant")) continue;
    report.text += "final round: " + standing_text(board, standing, leaderboard["final"]["standings"].size());
    json["final_standing"] = standing;
  }
  report.json = document_of(json);
  return report;
}

}  // namespace seedjudge::contest
