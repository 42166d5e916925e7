#include "contest/web/parts.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest::web {
namespace {

/// Makes the page's links relative. Users' text cannot be mistaken for a link, because its quotation marks are escaped.
std::string with_relative_links(std::string page, std::string_view path) {
  const auto depth = std::ranges::count(path, '/') - 1;
  std::string root = depth > 0 ? "" : "./";
  for (int level = 0; level < depth; ++level) root += "../";
  for (const char* attribute : {" href=\"", " src=\"", " action=\""})
    boost::replace_all(page, formatted("{}/", attribute), attribute + root);
  return page;
}

}  // namespace

std::string framed(const Call& call, const std::string& title, const Html& heading, const Html& content) {
  const std::string contest_title =
      call.rules().is_private && call.token.empty() ? "A private contest" : call.rules().title;
  const Html navigation = element("a", {{"href", "/"}, {"class", "home"}}, name(contest_title)) +
                          link("/upload", "Upload") + link("/api/v1/openapi.json", "API") + link("/login", "Account");
  std::string page =
      pages::page(title.empty() ? contest_title : formatted("{} · {}", title, contest_title),
                  element("a", {{"href", "#main"}, {"class", "skip"}}, "Skip to the content") +
                      element("nav", {{"aria-label", "Contest"}, {"class", "top"}}, navigation) +
                      element("main", {{"id", "main"}, {"tabindex", "-1"}}, element("h1", heading) + content) +
                      element("footer", "Every result here was verified by seedjudge. Times are UTC.") +
                      element("script", {{"src", "/contest.js"}}, {}),
                  "/contest.css");
  return with_relative_links(std::move(page), call.request.path);
}

Html link(const std::string& path, const Html& content) { return element("a", {{"href", path}}, content); }

Html link_to(const Board& board) { return link("/boards/" + board.name, board.name); }

Html link_to_attempt(std::int64_t id) { return link(formatted("/attempts/{}", id), formatted("#{}", id)); }

Html name(const std::string& text) { return element("bdi", text); }

Html badge(std::string_view word) { return element("span", {{"class", formatted("badge is-{}", word)}}, word); }

Html definitions(const Definitions& terms) {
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

Html call_form(const std::string& path, const Html& fields, const std::string& button, AfterCall after) {
  constexpr std::array afterwards{"reload", "confirm", "attempt", "save"};
  return element("form",
                 {{"class", "row call"},
                  {"method", "post"},
                  {"action", path},
                  {"data-then", afterwards.at(static_cast<std::size_t>(after))}},
                 fields + element("button", button) + element("output", {{"role", "status"}}, {}));
}

Html watcher_of(const StoredAttempt& attempt, std::optional<std::int64_t> place) {
  return element("p",
                 {{"id", "watch"},
                  {"class", "note"},
                  {"data-attempt", formatted("{}", attempt.id)},
                  {"data-state", formatted("{} {}", name_of(attempt.status), place.value_or(0))}},
                 "This page reloads when the status changes.");
}

Html option(const std::string& value, const std::string& label, bool selected) {
  std::vector<pages::Attribute> attributes{{"value", value}};
  if (selected) attributes.push_back({"selected", ""});
  return element("option", attributes, label);
}

std::string figure_on(const Board& board, double shown) {
  return board.ranking == Ranking::time ? pages::duration_figure(shown) : pages::figure(shown);
}

std::string lead_figure(const Board& board, double lead) {
  return board.ranking == Ranking::time ? pages::signed_figure(100 * lead, 3) + "%" : pages::signed_figure(lead);
}

Html rank_mark(std::int64_t rank) {
  return rank == 0 ? "–" : element("span", {{"class", formatted("rank rank-{}", rank)}}, formatted("{}", rank));
}

Html input_links(const Board& board) {
  Html files;
  for (std::size_t index = 0; index < board.public_inputs().size(); ++index)
    files += link(formatted("/api/v1/boards/{}/inputs/{}", board.name, index), board.input_name(index)) + " ";
  return files;
}

void add_common_rules(Definitions& terms, const Board& board, const std::string& options) {
  if (board.challenge->is_recounted())
    terms.emplace_back("Recount",
                       board.recount.scope == Recount::Scope::sample
                           ? formatted("a sample of {} units, so a false count may pass", board.recount.number)
                           : "all of each solution");
  if (const auto& folder = board.challenge->info().folder)
    terms.emplace_back("Challenge folder",
                       formatted("{}, which the organiser hands out, with the hash ", board.challenge->name()) +
                           styled("span", "hash", folder->hash.hex()));
  if (board.opens) terms.emplace_back("Opens", plain_text(*board.opens));
  terms.emplace_back("Closes", board.closes ? plain_text(*board.closes) : "no date is set");
  terms.emplace_back("To enter", element("code", formatted("seedjudge submit {}{} --server ", board.name, options) +
                                                     styled("span", "origin", "URL")));
}

std::string interval_on(const Board& board, const Entry& entry) {
  if (!entry.interval) return "–";
  const Interval interval = shown(board, *entry.interval);
  return formatted("{} to {}", figure_on(board, interval.low), figure_on(board, interval.high));
}

pages::Axis value_axis(const Board& board, const std::string& title) {
  if (board.ranking == Ranking::quality)
    return {.title = title + (board.better == Better::more ? " (higher is better)" : " (lower is better)")};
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
                    badge(name_of(attempt.status)), formatted("{}", fixed ? attempt.first_nonce : attempt.nonces),
                    plain_text(attempt.registered)});
  return pages::table(
      {{"Attempt"}, {"Entrant"}, {"Solver"}, {"Status"}, {fixed ? "Nonce" : "Nonces", true}, {"Registered", true}},
      rows);
}

}  // namespace seedjudge::contest::web
