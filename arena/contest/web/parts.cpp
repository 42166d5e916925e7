#include "arena/contest/web/parts.hpp"

#include "arena/contest/web/assets.hpp"
#include "arena/pages/figures.hpp"

namespace seedjudge::contest {
namespace web {

std::string framed(const Contest& contest, const std::string& title, const Html& heading, const Html& content) {
  const std::string& contest_title = contest.referee.rules().title;
  const Html navigation = element("a", {{"href", "/"}, {"class", "home"}}, name(contest_title)) +
                          link("/upload", "Upload") + link("/api/v1/openapi.json", "API");
  return pages::page(title.empty() ? contest_title : concat(title, " · ", contest_title),
                     element("a", {{"href", "#main"}, {"class", "skip"}}, "Skip to the content") +
                         element("nav", {{"aria-label", "Contest"}, {"class", "top"}}, navigation) +
                         element("main", {{"id", "main"}, {"tabindex", "-1"}}, element("h1", heading) + content) +
                         element("footer", "Every result here was verified by seedjudge. Times are UTC.") +
                         element("script", {{"src", "/contest.js"}}, {}),
                     "/contest.css");
}

Html link(const std::string& path, const Html& content) { return element("a", {{"href", path}}, content); }

Html link_to(const Board& board) { return link("/boards/" + board.name, board.name); }

Html link_to_attempt(std::int64_t id) { return link(concat("/attempts/", id), concat('#', id)); }

Html name(const std::string& text) { return element("bdi", text); }

Html badge(std::string_view word) { return element("span", {{"class", concat("badge is-", word)}}, word); }

Html definitions(const std::vector<std::pair<std::string, Html>>& terms) {
  Html list;
  for (const auto& [term, meaning] : terms) list += element("dt", term) + element("dd", meaning);
  return element("dl", list);
}

Html field(const std::string& label, const Html& control) { return element("label", element("span", label) + control); }

Html token_field() {
  return field(
      "Your token",
      element("input",
              {{"name", "token"}, {"type", "password"}, {"autocomplete", "current-password"}, {"required", ""}}, {}));
}

Html option(const std::string& value, const std::string& label, bool selected) {
  std::vector<pages::Attribute> attributes{{"value", value}};
  if (selected) attributes.push_back({"selected", ""});
  return element("option", attributes, label);
}

std::string figure_on(const Board& board, double shown) {
  return board.kind == BoardKind::timed ? pages::duration_figure(shown) : pages::figure(shown);
}

std::string interval_on(const Board& board, const Entry& entry) {
  if (!entry.interval) return "–";
  const Interval interval = shown(board, *entry.interval);
  return concat(figure_on(board, interval.low), " to ", figure_on(board, interval.high));
}

pages::Axis value_axis(const Board& board, const std::string& title) {
  if (board.kind != BoardKind::timed) return {.title = title + " (higher is better)"};
  return {
      .title = title + " (lower is better)", .kind = pages::Scale::Kind::logarithmic, .label = pages::duration_figure};
}

Html attempts_table(const std::vector<StoredAttempt>& attempts, const Board& board) {
  if (attempts.empty()) return styled("p", "note", "There are none.");
  const bool fixed = board.kind == BoardKind::fixed;
  TableRows rows;
  rows.reserve(attempts.size());
  for (const StoredAttempt& attempt : attempts)
    rows.push_back({link_to_attempt(attempt.id), name(attempt.entrant.name), name(attempt.solver),
                    badge(name_of(attempt.status)), concat(fixed ? attempt.first_nonce : attempt.nonces),
                    plain_text(attempt.registered)});
  return pages::table(
      {{"Attempt"}, {"Entrant"}, {"Solver"}, {"Status"}, {fixed ? "Nonce" : "Nonces", true}, {"Registered", true}},
      rows);
}

HttpResponse style_sheet(const Call& /*call*/) {
  return {.type = "text/css; charset=utf-8", .text = concat(pages::stylesheet(), assets::contest_css)};
}

HttpResponse script(const Call& /*call*/) {
  return {.type = "text/javascript; charset=utf-8", .text = std::string{assets::contest_js}};
}

HttpResponse icon(const Call& /*call*/) {
  return {.type = "image/svg+xml",
          .text = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">)"
                  R"(<path fill="#0a66b2" d="M1 7h4v8H1zM6 2h4v13H6zM11 10h4v5h-4z"/></svg>)"};
}

}  // namespace web

std::vector<Route> page_routes() {
  return {{"GET", "/", web::home_page},
          {"GET", "/boards/{board}", web::board_page},
          {"GET", "/boards/{board}/attempts", web::record_page},
          {"GET", "/boards/{board}/compare", web::compare_page},
          {"GET", "/attempts/{attempt}", web::attempt_page},
          {"GET", "/upload", web::upload_page},
          {"GET", "/contest.css", web::style_sheet},
          {"GET", "/contest.js", web::script},
          {"GET", "/favicon.ico", web::icon}};
}

std::string refusal_page(const Contest& contest, const Refusal& refusal) {
  const std::string title = refusal.status == HttpStatus::not_found ? "Not found" : "That did not work";
  return web::framed(contest, title, title,
                     web::styled("p", "warning", refusal.what()) + web::element("p", web::link("/", "To the boards")));
}

}  // namespace seedjudge::contest
