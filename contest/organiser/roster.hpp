#pragma once

#include "common/report/document.hpp"
#include "contest/store/store.hpp"

// The entrants as a spreadsheet lists them.
namespace seedjudge::contest {

inline constexpr std::int64_t max_roster_bytes = 4 << 20;
inline constexpr std::size_t max_roster_rows = 10'000;
inline constexpr std::size_t max_roster_columns = 100;

struct RosterRow {
  std::size_t line = 0;
  std::string name;
  std::vector<std::pair<std::string, std::string>> details;  ///< The other columns, by their headings.
};

/// Reads CSV with commas, semicolons or tabs. The names are under the heading `column`, or else under one such as
/// `name`, and a file of one column needs no heading. Throws a FormatError that names `file`, the line and the cause.
std::vector<RosterRow> read_roster(std::string_view bytes, std::string_view file,
                                   const std::optional<std::string>& column = {});

/// Throws a FormatError if a row seems to be another person than the entrant of that name, or the same person as one of
/// another name, to judge by a column such as an ID or a mail address.
void require_same_people(Store& store, const std::vector<RosterRow>& roster, std::string_view file);

/// Adds the entrants who are new, and reports a row for each of the roster, with the token of each new one. Those who
/// are there already keep their tokens. If `deliver` throws, nothing has changed, so no token is ever lost.
void enrol(Store& store, const std::vector<RosterRow>& roster,
           const std::function<void(const report::Document&)>& deliver);

}  // namespace seedjudge::contest
