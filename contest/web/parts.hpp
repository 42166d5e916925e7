#pragma once

#include "common/report/plot.hpp"
#include "contest/server/routes.hpp"

// What the pages have in common, and the pages themselves.
namespace seedjudge::contest::web {

using pages::element;
using pages::Html;
using pages::styled;
using TableRows = std::vector<std::vector<Html>>;

using Definitions = std::vector<std::pair<std::string, Html>>;

inline const std::string html_type = "text/html; charset=utf-8";

/// A whole page, with the contest's navigation. Its links are made relative, so a proxy may serve it under any path.
std::string framed(const Call& call, const std::string& title, const Html& heading, const Html& content);

Html link(const std::string& path, const Html& content);
Html link_to(const Board& board);
Html link_to_attempt(std::int64_t id);
/// A user's text, whose direction of writing does not spill into what is around it.
Html name(const std::string& text);
Html badge(std::string_view word);
Html definitions(const Definitions& terms);
Html field(const std::string& label, const Html& control);
Html token_field();

enum class AfterCall { reload, confirm_and_reload, show_attempt, save_file };
/// A form that the script sends as a POST, with its fields as the query and its file as the body.
Html call_form(const std::string& path, const Html& fields, const std::string& button,
               AfterCall after = AfterCall::reload);
Html sign_in_form();
/// Has the script reload the page when the attempt's status or its place in the queue changes.
Html watcher_of(const StoredAttempt& attempt, std::optional<std::int64_t> place = std::nullopt);
Html option(const std::string& value, const std::string& label, bool selected);

/// Formats a value from `Board::shown` as a quality or a time.
std::string figure_on(const Board& board, double shown);
std::string interval_on(const Board& board, const Entry& entry);
/// Formats a `PairedComparison::lead`.
std::string lead_figure(const Board& board, double lead);
/// A rank of zero is none.
Html rank_mark(std::int64_t rank);
Html input_links(const Board& board);
/// Adds the recount, the dates, and the command that enters with these `options`.
void add_common_rules(Definitions& terms, const Board& board, const std::string& options = "");
pages::Axis value_axis(const Board& board, const std::string& title);
Html attempts_table(const std::vector<StoredAttempt>& attempts, const Board& board);

/// The part of a judged board's page that follows its statement. `activity` goes between the tables and the rules.
Html judged_board_sections(const Board& board, const Leaderboard& leaderboard, Phase phase, const Html& activity);

HttpResponse home_page(const Call& call);
HttpResponse board_page(const Call& call);
HttpResponse record_page(const Call& call);
HttpResponse attempt_page(const Call& call);
HttpResponse compare_page(const Call& call);
HttpResponse upload_page(const Call& call);
HttpResponse entry_page(const Call& call, const Board& board);
HttpResponse source_page(const Call& call);
HttpResponse submit_page(const Call& call);
HttpResponse login_page(const Call& call);
HttpResponse organiser_page(const Call& call);

}  // namespace seedjudge::contest::web
