// Signing in, and what an entrant or an organiser then sees.
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/overview.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest::web {
namespace {

Html sign_out_form() { return call_form("/logout", {}, "Sign out"); }

Html own_attempts(const Call& call, const Entrant& entrant) {
  constexpr std::int64_t latest = 20;
  Html content;
  if (entrant.disqualified) content += styled("p", "warning", "You are disqualified. " + name(*entrant.disqualified));
  for (const Board& board : call.rules().boards) {
    const auto attempts = call.store().read([&](Database& database) {
      return list_attempts(database, {.board = board.name, .entrant = entrant.name, .limit = latest});
    });
    const auto closes = call.for_viewer(board).closes;
    content += element("h2", link_to(board)) +
               (closes ? styled("p", "note", "For you it closes at " + plain_text(*closes) + ".") : Html{}) +
               attempts_table(attempts, board);
  }
  return content;
}

Html blocks_of(const report::Document& document) {
  using report::Document;
  Html content;
  for (const Document::Block& block : document.blocks) {
    if (const auto* table = std::get_if<report::Table>(&block)) content += html_of(*table);
    if (const auto* entry = std::get_if<Document::Entry>(&block))
      content += styled("p", "note", entry->label + ": " + text_of(entry->value));
    if (const auto* prose = std::get_if<Document::Prose>(&block))
      content += prose->role == report::Role::heading ? element("h3", prose->text) : styled("p", "note", prose->text);
  }
  return content;
}

Html text_field(const std::string& label, const std::string& key, const std::string& example = "") {
  return field(label, element("input", {{"name", key}, {"placeholder", example}}, {}));
}

Html entrant_tools(const Call& call) {
  Html entrants;
  Html disqualified;
  for (const Entrant& entrant : call.store().read(all_entrants))
    (entrant.disqualified ? disqualified : entrants) += option(entrant.name, entrant.name, false);
  Html boards = option("", "All boards", false);
  for (const Board& board : call.rules().boards) boards += option(board.name, board.name, false);
  const auto menu = [](const std::string& label, const std::string& key, const Html& options) {
    return field(label, element("select", {{"name", key}}, options));
  };
  Html tools = call_form("/api/v1/organiser/roster",
                         field("A roster, as CSV with a column of names",
                               element("input", {{"name", "file"}, {"type", "file"}, {"required", ""}}, {})) +
                             text_field("That column's heading", "column", "name"),
                         "Add and get the tokens", AfterCall::save_file);
  if (!entrants.markup().empty())
    tools += call_form("/api/v1/organiser/extend",
                       menu("Entrant", "entrant", entrants) + menu("Board", "board", boards) +
                           text_field("Until", "until", "2030-01-31 18:00 UTC"),
                       "Extend") +
             call_form("/api/v1/organiser/disqualify",
                       menu("Entrant", "entrant", entrants) + text_field("Reason, which they will see", "reason"),
                       "Disqualify", AfterCall::confirm_and_reload);
  if (!disqualified.markup().empty())
    tools +=
        call_form("/api/v1/organiser/reinstate", menu("Disqualified entrant", "entrant", disqualified), "Reinstate");

  TableRows extensions;
  call.store().read([&](Database& database) {
    for (Rows rows =
             database.query("SELECT name, board, closes FROM extensions JOIN entrants ON id = entrant ORDER BY name");
         rows.next();)
      extensions.push_back({name(rows.text(0)), rows.text(1), plain_text(rows.instant(2))});
  });
  return tools + (extensions.empty() ? Html{} : pages::table({{"Extension for"}, {"Board"}, {"Until"}}, extensions));
}

Html board_tools(const Call& call) {
  Html cards;
  for (const Board& board : call.rules().boards) {
    const auto action = [&](const char* path, const std::string& label) {
      return call_form(formatted("/api/v1/organiser/{}?board={}", path, board.name), {}, label,
                       AfterCall::confirm_and_reload);
    };
    const bool is_judged = board.kind == BoardKind::judged;
    cards += styled(
        "section", "card",
        element("h3", link_to(board) + " " + badge(name_of(board.kind))) +
            (board.awaits_rejudge ? styled("p", "bad", "Its changed rules take effect when it is rejudged.") : Html{}) +
            element("p", link(formatted("/boards/{}/attempts", board.name),
                              is_judged ? "All attempts, with their source" : "All attempts")) +
            action("rejudge", "Rejudge") + (is_judged ? action("final", "Hold the final round") : Html{}));
  }
  return styled("div", "cards", cards);
}

}  // namespace

Html sign_in_form() { return call_form("/login", token_field(), "Sign in"); }

HttpResponse login_page(const Call& call) {
  if (call.is(Role::organiser)) return organiser_page(call);
  if (!call.viewer)
    return {.type = html_type,
            .text = framed(call, "Sign in", "Sign in",
                           styled("p", "lead", "Entrants and organisers sign in with their token.") + sign_in_form())};
  return {.type = html_type,
          .text = framed(call, "Your attempts", name(call.viewer->name),
                         sign_out_form() + own_attempts(call, *call.viewer))};
}

HttpResponse organiser_page(const Call& call) {
  Html content = styled("p", "lead", "Signed in as " + name(call.staff_in(Role::organiser).name)) + sign_out_form();
  if (const auto& fault = call.fault_of_rules)
    content += styled("p", "warning", "The contest file is not in force: " + *fault);
  content += element("h2", "Grades") +
             styled("div", "actions", link("/api/v1/organiser/grades.csv", "Download as CSV")) +
             blocks_of(grades(call.store(), call.rules())) + element("h2", "Entrants") + entrant_tools(call) +
             element("h2", "Boards") + board_tools(call) + element("h2", "Queue") +
             blocks_of(queue_and_workers(call.store(), call.rules())) +
             call_form("/api/v1/organiser/requeue", {}, "Retry what was given up");
  return {.type = html_type, .text = framed(call, "Organiser", "Organiser", content)};
}

}  // namespace seedjudge::contest::web
