#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

struct MetricText {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::int64_t value) const { return pages::figure(static_cast<double>(value)); }
  std::string operator()(double value) const { return pages::figure(value); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const std::vector<std::string>& texts) const { return formatted("{} values", texts.size()); }
};

std::optional<double> shown_value(const StoredResult& result) {
  if (result.state != ResultState::valid) return std::nullopt;
  return result.time ? result.time->count() : result.record->judgement.verdict.quality.value_or(0).number();
}

Html attempt_summary(const StoredAttempt& attempt, const Board& board, const std::vector<StoredResult>& results) {
  const auto count = [&](ResultState state) { return std::ranges::count(results, state, &StoredResult::state); };
  const auto valid = count(ResultState::valid);
  double sum = 0;
  for (const StoredResult& result : results) sum += shown_value(result).value_or(0);
  const std::string measure = board.kind == BoardKind::timed ? "time" : "quality";
  const std::string mean = figure_on(board, valid > 0 ? sum / valid : 0);
  const auto due = [&] { return plain_text(attempt.deadline.value()); };

  switch (attempt.status) {
    case Status::open:
      return styled("p", "verdict", "The entrant is solving, and must commit by " + due() + ".");
    case Status::committed:
      return styled("p", "verdict", formatted("{} solutions are still due, by {}.", count(ResultState::wanted), due()));
    case Status::verifying:
      return styled("p", "verdict",
                    formatted("Verifying: {} of {} to go.", count(ResultState::queued), results.size()));
    case Status::accepted:
      return styled("p", "verdict",
                    valid == 1 ? formatted("The solution is valid, with a {} of {}.", measure, mean)
                               : formatted("All {} solutions are valid, with a mean {} of {}.", valid, measure, mean));
    case Status::rejected: {
      const StoredResult& first =
          *std::ranges::find_if(results, [](const StoredResult& result) { return !shown_value(result); });
      const std::string which =
          results.size() == 1
              ? "Rejected: "
              : formatted("{} of {} solutions are rejected. The first is nonce {}: ", std::ssize(results) - valid,
                          results.size(), first.nonce);
      return styled("p", "warning", which + first.record->judgement.verdict.rejection->message);
    }
    case Status::abandoned:
      return styled("p", "warning",
                    formatted("The deadline passed, so each of its {} instances counts as {}.", attempt.counted,
                              figure_on(board, board.shown(board.worst_value()))));
    case Status::queued:
    case Status::running:
    case Status::annulled:
      break;
  }
  return styled(
      "p", "warning",
      count(ResultState::unverifiable) > 0
          ? "The challenge's verifier failed, so this attempt counts for nothing until the organiser mends that."
          : "An outage of the server spoilt this attempt, so it counts for nothing.");
}

Html attempt_facts(const StoredAttempt& attempt, const std::optional<Seed>& seed) {
  Definitions terms{{"Registered", plain_text(attempt.registered)}};
  if (attempt.committed)
    terms.emplace_back("Committed after",
                       pages::duration_figure(Seconds{*attempt.committed - attempt.registered}.count()));
  terms.emplace_back(
      attempt.nonces > 1 ? "Nonces" : "Nonce",
      formatted("{}{}{}", attempt.first_nonce, attempt.nonces > 1 ? formatted(" to {}", attempt.nonces - 1) : "",
                attempt.counted < attempt.nonces ? formatted(", of which {} are sampled", attempt.counted) : ""));
  if (attempt.seed)
    terms.emplace_back("Seed", seed ? styled("span", "hash", seed->hex()) : "secret until the attempt ends");
  if (attempt.root) terms.emplace_back("Merkle root", styled("span", "hash", attempt.root->hex()));
  return definitions(terms);
}

Html results_plot(const Board& board, const std::vector<StoredResult>& results) {
  pages::Series series{.mark = pages::Mark::dots};
  for (const StoredResult& result : results)
    if (const auto value = shown_value(result)) series.points.push_back({static_cast<double>(result.nonce), *value});
  if (series.points.size() < 2) return {};
  return pages::draw({.title = "Instance by instance",
                      .description = "A dot for each valid solution.",
                      .x = {.title = "Nonce", .kind = pages::Scale::Kind::whole},
                      .y = value_axis(board, board.kind == BoardKind::timed ? "Time" : "Quality"),
                      .series = {series}});
}

Html results_table(const Board& board, const std::vector<StoredResult>& results) {
  if (results.empty()) return {};
  TableRows rows;
  for (const StoredResult& result : results) {
    Html details;
    if (result.record && !result.record->valid()) {
      details = styled("span", "bad", result.record->judgement.verdict.rejection->message);
    } else if (result.record) {
      if (!result.record->judgement.verdict.proved()) details = element("strong", "SAMPLED") + " ";
      for (const Fact& metric : result.record->judgement.verdict.metrics)
        details +=
            styled("span", "metric", element("small", metric.name) + " " + std::visit(MetricText{}, metric.value)) +
            " ";
    }
    const auto value = shown_value(result);
    rows.push_back(
        {formatted("{}", result.nonce), badge(name_of(result.state)), value ? figure_on(board, *value) : "–", details});
  }
  return element("h2", "Results") +
         pages::table(
             {{"Nonce"}, {"Verdict"}, {board.kind == BoardKind::timed ? "Time" : "Quality", true}, {"Details"}}, rows);
}

Html receipt_section(const StoredAttempt& attempt, bool is_readable) {
  if (!attempt.has_verdict()) return {};
  const std::string path = formatted("/api/v1/attempts/{}/receipt", attempt.id);
  const Html use = element(
      "p", "Anyone can check it offline with " +
               element("code", formatted("seedjudge audit attempt-{}.tar --key key.pem", attempt.id)) + ", given " +
               element("a", {{"href", "/api/v1/key.pem"}, {"download", ""}}, "this server's key") + ".");
  if (is_readable) return element("h2", "Receipt") + use + styled("div", "actions", link(path, "Download the receipt"));
  return element("h2", "Receipt") + use +
         styled("p", "note", "It holds the solutions, so only the entrant can download it until the board closes.") +
         element(
             "form", {{"id", "receipt"}, {"class", "row"}, {"method", "post"}, {"action", path}},
             token_field() + element("button", "Download the receipt") + element("output", {{"role", "status"}}, {}));
}

}  // namespace

HttpResponse attempt_page(const Call& call) {
  const auto [attempt, results] = call.attempt();
  const Board& board = call.rules().board(attempt.board);
  if (board.kind == BoardKind::judged) return entry_page(call, board);
  const std::string title = formatted("Attempt {}", attempt.id);
  Html content =
      styled("p", "lead", name(attempt.entrant.name) + " with " + name(attempt.solver) + " on " + link_to(board)) +
      attempt_summary(attempt, call.in_force(board), results) +
      attempt_facts(attempt, call.contest.referee.visible_seed(attempt, call.viewer)) + results_plot(board, results) +
      receipt_section(attempt, call.is_closed_to_all(board) || call.may_read_all_of(attempt)) +
      results_table(board, results);
  for (const auto& [replaced, earlier] :
       call.store().read([id = attempt.id](Database& database) { return earlier_results_of(database, id); }))
    content += element("details", element("summary", "Before it was rejudged at " + plain_text(replaced)) +
                                      results_table(board, earlier));
  if (!attempt.finished) content += watcher_of(attempt);
  return {.type = html_type, .text = framed(call, title, Html{title} + " " + badge(name_of(attempt.status)), content)};
}

}  // namespace seedjudge::contest::web
