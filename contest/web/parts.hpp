#pragma once

#include "common/report/plot.hpp"
#include "contest/server/routes.hpp"

// What the pages have in common, and the pages themselves.
namespace seedjudge::contest::web {

using pages::element;
using pages::Html;
using pages::styled;
using TableRows = std::vector<std::vector<Html>>;

inline const std::string html_type = "text/html; charset=utf-8";

/// A whole page, with the contest's navigation. Its links are made relative, so a proxy may serve it under any path.
std::string framed(const Call& call, const std::string& title, const Html& heading, const Html& content);

Html link(const std::string& path, const Html& content);
Html link_to(const Board& board);
Html link_to_attempt(std::int64_t id);
/// A user's text, whose direction of writing does not spill into what is around it.
Html name(const std::string& text);
Html badge(std::string_view word);
Html definitions(const std::vector<std::pair<std::string, Html>>& terms);
Html field(const std::string& label, const Html& control);
Html token_field();
Html option(const std::string& value, const std::string& label, bool selected);

/// Formats a value from `Board::shown` as a quality or a time.
std::string figure_on(const Board& board, double shown);
std::string interval_on(const Board& board, const Entry& entry);
pages::Axis value_axis(const Board& board, const std::string& title);
Html attempts_table(const std::vector<StoredAttempt>& attempts, const Board& board);

HttpResponse home_page(const Call& call);
HttpResponse board_page(const Call& call);
HttpResponse record_page(const Call& call);
HttpResponse attempt_page(const Call& call);
HttpResponse compare_page(const Call& call);
HttpResponse upload_page(const Call& call);

}  // namespace seedjudge::contest::web
