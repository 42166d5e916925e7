// The pages of an attempt on a judged board: sending it, its results and its source.
#include <algorithm>

#include "common/files/mapped_bytes.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/source/source_files.hpp"
#include "contest/web/entry_view.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

Html log_block(const std::string& label, const std::string& text) {
  return trim(text).empty() ? Html{} : styled("p", "note", label) + element("pre", trim(text));
}

std::string value_figure(const Terms& terms, double value) {
  const double shown = oriented(value, terms.better);
  return terms.ranking == Ranking::time ? pages::duration_figure(shown) : pages::figure(shown);
}

std::string instance_label(const InstanceReport& result, const InstanceSet& set) {
  return set.files.empty() ? formatted("{}", result.record.unit)
                           : formatted("case {}, nonce {}", result.case_number, result.record.unit);
}

Html judging_summary(const Judging& judging) {
  const Terms& terms = judging.round.terms;
  if (judging.report.failure)
    return styled("p", "warning", "This entry has no score.") + element("pre", *judging.report.failure);
  ScoredAttempt scored;
  for (const InstanceReport& result : judging.report.hidden) scored.values.push_back(value_of(result.record, terms));
  const Entry entry = judged_entry(terms.ranking, "", scored);
  const std::string text =
      formatted("It solves {} of {}{}.", entry.solved, pages::counted(scored.values.size(), "hidden instance"),
                entry.score ? ", with a score of " + value_figure(terms, *entry.score) : "");
  return entry.solved == std::ssize(scored.values) ? styled("p", "verdict", text) : styled("p", "warning", text);
}

Html hidden_results(const Judging& judging) {
  const Terms& terms = judging.round.terms;
  TableRows rows;
  for (const InstanceReport& result : judging.report.hidden) {
    const auto value = value_of(result.record, terms);
    const Verdict& verdict = result.record.judgement.verdict;
    rows.push_back({instance_label(result, terms.hidden), badge(value ? "valid" : "rejected"),
                    value ? value_figure(terms, *value) : "–",
                    verdict.rejection ? styled("span", "bad", verdict.rejection->message)
                                      : Html{verdict.proved() ? "" : "SAMPLED"}});
  }
  if (rows.empty()) return {};
  return pages::table(
      {{"Instance"}, {"Verdict"}, {terms.ranking == Ranking::time ? "Time" : "Quality", true}, {"Details"}}, rows);
}

Html logs_of(const Judging& judging) {
  const Terms& terms = judging.round.terms;
  Html logs;
  if (!trim(judging.report.build_log).empty())
    logs += element("h2", "Build") + element("pre", trim(judging.report.build_log));
  if (!judging.report.shown.empty()) logs += element("h2", "Public instances");
  for (const InstanceReport& result : judging.report.shown) {
    const runs::Record& record = result.record;
    const auto value = value_of(record, terms);
    logs +=
        element("h3", "Instance " + instance_label(result, terms.shown) + " " + badge(value ? "valid" : "rejected")) +
        (value ? element("p", (terms.ranking == Ranking::time ? "It takes " : "Its quality is ") +
                                  value_figure(terms, *value) + ".")
               : styled("p", "bad", record.judgement.verdict.rejection->message)) +
        log_block("Standard output", record.trace.stdout_tail) + log_block("Standard error", record.trace.stderr_tail);
  }
  return logs;
}

Html status_of(const EntryView& view) {
  if (view.present) return judging_summary(*view.present);
  if (view.attempt.status == Status::annulled)
    return styled("p", "warning",
                  "The workers failed at this entry, which is no verdict on it. The organiser can queue it again.");
  return styled("p", "verdict",
                view.place ? formatted("It is number {} in the queue.{}", *view.place,
                                       view.lacks_worker ? " No worker for this board is running just now." : "")
                           : "A worker is judging it.");
}

Html own_section(const Call& call, const Board& board, const EntryView& view) {
  if (!view.is_own)
    return styled("p", "note",
                  "The entrant sees the logs and the source after they " + link("/login", "sign in") + ".");
  const std::string path = formatted("/attempts/{}", view.attempt.id);
  Html actions;
  if (view.source->upload)
    actions += link(path + "/source", "Read the source") + link("/api/v1" + path + "/source", "Download the source");
  for (std::int64_t number = 0; view.has_receipt && number < view.last->round.terms.hidden.cases(); ++number)
    actions += link(
        formatted("/api/v1{}/receipt?case={}", path, number),
        view.last->round.terms.hidden.cases() == 1 ? "Download the receipt" : formatted("Receipt of case {}", number));
  Html section = styled("div", "actions", actions);
  if (view.is_chosen)
    section += styled("p", "note", "This entry is chosen for any final round that starts from now on.");
  else if (call.viewer && view.present && !view.present->report.failure && call.is_open_to_viewer(board))
    section += call_form("/api/v1" + path + "/choice", {}, "Choose for the final round");
  return section;
}

}  // namespace

HttpResponse entry_page(const Call& call, const Board& board) {
  const EntryView view = view_of_entry(call, call.number("attempt"));
  const StoredAttempt& attempt = view.attempt;
  Definitions facts{{"Sent", plain_text(attempt.registered)}};
  if (view.source && view.source->hash) facts.emplace_back("Source", styled("span", "hash", view.source->hash->hex()));
  if (view.source && !view.source->solver.settings.values().empty())
    facts.emplace_back("Settings", element("code", runs::text_of(view.source->solver.settings)));

  Html content =
      styled("p", "lead", name(attempt.entrant.name) + " with " + name(attempt.solver) + " on " + link_to(board)) +
      status_of(view) + definitions(facts) + own_section(call, board, view);
  if (view.present) content += logs_of(*view.present);
  if (view.present && !view.present->report.failure)
    content += element("h2", "Hidden instances") +
               styled("p", "note", "Nothing that a solver prints on these is kept.") + hidden_results(*view.present);
  if (view.last) content += element("h2", "Final round") + judging_summary(*view.last) + hidden_results(*view.last);
  if (!view.earlier.empty()) content += element("h2", "Earlier rounds");
  for (const Judging& judging : view.earlier)
    content +=
        element("details", element("summary", formatted("The {} round of {}", judging.round.is_final ? "final" : "main",
                                                        plain_text(judging.round.started))) +
                               judging_summary(judging) + hidden_results(judging));
  if (!attempt.finished) content += watcher_of(attempt, view.place);
  const std::string title = formatted("Attempt {}", attempt.id);
  return {.type = html_type, .text = framed(call, title, Html{title} + " " + badge(name_of(attempt.status)), content)};
}

HttpResponse source_page(const Call& call) {
  constexpr std::size_t most_bytes_shown = 1 << 20;
  const StoredAttempt attempt = call.own_attempt();
  Html content = styled(
      "p", "lead", name(attempt.entrant.name) + " with " + name(attempt.solver) + " in " + link_to_attempt(attempt.id));
  std::size_t shown = 0;
  for (const auto& [path, file] : unpack_source(map_file(source_archive_of(call.store(), attempt.id)).bytes())) {
    const bool is_shown = file.bytes.find('\0') == std::string::npos && shown + file.bytes.size() <= most_bytes_shown;
    std::string text = is_shown ? file.bytes : "";
    std::erase(text, '\r');
    shown += text.size();
    content +=
        element("h2", element("code", name(path))) +
        (is_shown ? element("pre", text)
                  : styled("p", "note", pages::counted(file.bytes.size(), "byte") + ", which only the download has."));
  }
  const std::string title = formatted("Source of attempt {}", attempt.id);
  return {.type = html_type, .text = framed(call, title, title, content)};
}

HttpResponse submit_page(const Call& call) {
  const Board& board = call.board();
  if (board.kind != BoardKind::judged)
    throw Refusal{HttpStatus::conflict, ErrorCode::wrong_kind,
                  formatted("board {} takes answers, and no source", board.name)};
  std::ignore = call.entrant();
  const Html fields =
      field("Your solver's name",
            element("input", {{"name", "solver"}, {"maxlength", formatted("{}", max_name_bytes)}, {"required", ""}},
                    {})) +
      field("Its folder, as a .zip or .tar.gz",
            element("input", {{"name", "file"}, {"type", "file"}, {"required", ""}}, {}));
  const Html content =
      styled("p", "lead", "To " + link_to(board) + ", as " + name(call.viewer->name)) +
      call_form(formatted("/api/v1/boards/{}/entries", board.name), fields, "Send", AfterCall::show_attempt) +
      styled("p", "note",
             formatted("The folder has a solver.ini, and up to {} files of {} bytes in all.", max_source_files,
                       pages::figure(board.max_source)));
  return {.type = html_type, .text = framed(call, "Submit to " + board.name, "Send an entry", content)};
}

}  // namespace seedjudge::contest::web
