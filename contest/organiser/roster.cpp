#include "contest/organiser/roster.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <map>

#include "common/files/encoding.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"
#include "contest/store/entrants.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::size_t most_title_lines = 10;

struct CsvRow {
  std::size_t line = 1;
  std::vector<std::string> cells;
};

/// The one that the headings have most of, outside quotes. Excel may state it on a line of its own, which is dropped.
char take_separator(std::string_view& text) {
  constexpr std::string_view stated = "sep=";
  if (text.starts_with(stated) && text.find_first_of("\r\n") == stated.size() + 1) {
    const char separator = text[stated.size()];
    text.remove_prefix(stated.size() + 1);
    return separator;
  }
  std::map<char, int> counts{{',', 0}, {';', 0}, {'\t', 0}};
  bool is_quoted = false;
  std::size_t lines = 0;
  for (const char letter : text) {
    if (letter == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    // The headings are the first line that has any.
    if ((letter == '\n' || letter == '\r') &&
        (++lines > 2 * most_title_lines ||
         std::ranges::any_of(counts, [](const auto& count) { return count.second > 0; })))
      break;
    if (counts.contains(letter)) ++counts[letter];
  }
  const auto most = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  return most->second == 0 ? ',' : most->first;
}

/// The rows that are not blank, with their cells trimmed.
std::vector<CsvRow> csv_rows_in(std::string_view text, std::string_view file) {
  struct State {
    std::vector<CsvRow> rows;
    CsvRow next;
    std::size_t line = 1;
  } state;
  const auto take_cell = [](void* start, std::size_t size, void* into) {
    auto& [rows, next, line] = *static_cast<State*>(into);
    if (next.cells.empty()) next.line = line;
    if (next.cells.size() <= max_roster_columns) next.cells.emplace_back(trim({static_cast<const char*>(start), size}));
  };
  const auto end_row = [](int /*ending*/, void* into) {
    auto& [rows, next, line] = *static_cast<State*>(into);
    while (!next.cells.empty() && next.cells.back().empty()) next.cells.pop_back();
    if (!next.cells.empty()) rows.push_back(std::exchange(next, {}));
  };

  csv_parser parser{};
  csv_init(&parser, CSV_STRICT_FINI | CSV_STRICT);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner{&parser, csv_free};
  csv_set_delim(&parser, take_separator(text));
  const auto refuse_quote = [&](std::size_t line) {
    throw format_error(ErrorCode::bad_syntax, file,
                       "a quotation mark is not closed, or stands within a cell that is not in quotes", line);
  };
  // It is given a line at a time, since the parser does not count them.
  while (!text.empty()) {
    std::size_t size = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
    if (text.substr(size - 1).starts_with("\r\n")) ++size;
    if (csv_parse(&parser, text.data(), size, take_cell, end_row, &state) != size) refuse_quote(state.line);
    if (state.rows.size() > max_roster_rows + 1 ||
        (!state.rows.empty() && state.rows.back().cells.size() > max_roster_columns))
      throw format_error(
          ErrorCode::limit_exceeded, file,
          formatted("it is past the limit of {} rows of {} columns", max_roster_rows, max_roster_columns), state.line);
    if (text[size - 1] == '\n' || text[size - 1] == '\r') ++state.line;
    text.remove_prefix(size);
  }
  if (csv_fini(&parser, take_cell, end_row, &state) != 0)
    refuse_quote(state.rows.empty() ? 1 : state.rows.back().line + 1);
  return state.rows;
}

std::string bare_heading(std::string_view heading) {
  std::string bare = lower_case(heading);
  std::erase_if(bare, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return bare;
}

/// The columns whose cells make up an entrant's name. There are none if no heading is known.
std::vector<std::size_t> name_columns(std::vector<std::string> headings, const std::optional<std::string>& column) {
  std::ranges::transform(headings, headings.begin(), bare_heading);
  constexpr std::string_view usual =
      "entrant name names fullname student students studentname firstname+lastname firstname+surname "
      "givenname+familyname username login email emailaddress team studentid userid id";
  for (const std::string& choice : column ? std::vector{bare_heading(*column)} : pieces_of(usual, " ")) {
    const std::vector<std::string> wanted = pieces_of(choice, "+");
    std::vector<std::size_t> columns;
    for (const std::string& heading : wanted)
      if (const auto found = std::ranges::find(headings, heading); found != headings.end())
        columns.push_back(found - headings.begin());
    if (!columns.empty() && columns.size() == wanted.size()) return columns;
  }
  return {};
}

/// Canvas's gradebook has rows of points above the students, and a student for tests among them.
void drop_rows_of_canvas(std::vector<CsvRow>& rows) {
  const auto first_cell = [](const CsvRow& row) { return row.cells.front(); };
  const auto points = std::ranges::find(rows, "Points Possible", first_cell);
  if (points == rows.end()) return;
  rows.erase(rows.begin(), points + 1);
  std::erase_if(rows, [&](const CsvRow& row) { return first_cell(row) == "Student, Test"; });
}

bool tells_people_apart(std::string_view heading) {
  const std::string bare = bare_heading(heading);
  return bare.ends_with("id") ||
         std::ranges::any_of(std::array{"mail", "login", "username", "number"},
                             [&](const char* word) { return bare.find(word) != std::string::npos; });
}

RosterRow roster_row_of(std::vector<std::string> cells, const std::vector<std::string>& headings,
                        const std::vector<std::size_t>& columns) {
  if (cells.size() > headings.size())
    throw InputError{ErrorCode::count_mismatch,
                     formatted("it has {} cells, but there are {} headings; put a cell with a comma in quotes",
                               cells.size(), headings.size())};
  cells.resize(headings.size());
  std::string name;
  for (const std::size_t column : columns) name += cells[column] + ' ';
  RosterRow row{.name = checked_name("the name", name)};
  for (std::size_t column = 0; column < cells.size(); ++column)
    // A list of tokens may be given back as a roster, and tokens are never stored.
    if (columns != std::vector{column} && !headings[column].empty() && lower_case(headings[column]) != "token" &&
        headings[column] != "format")
      row.details.emplace_back(headings[column], cells[column]);
  return row;
}

}  // namespace

std::vector<RosterRow> read_roster(std::string_view bytes, std::string_view file,
                                   const std::optional<std::string>& column) {
  if (std::ssize(bytes) > max_roster_bytes)
    throw format_error(ErrorCode::limit_exceeded, file,
                       formatted("it is past the limit of {} bytes", max_roster_bytes));
  std::string decoded;
  std::vector<CsvRow> rows = csv_rows_in(text_in(bytes, decoded, file), file);
  for (CsvRow& row : rows)
    for (std::string& cell : row.cells) {
      std::ranges::replace_if(
          cell, [](char letter) { return letter == '\r' || letter == '\n' || letter == '\t'; }, ' ');
      if (!is_plain_text(cell))
        throw format_error(ErrorCode::bad_encoding, file,
                           formatted("{} is not plain UTF-8; save the file as \"CSV UTF-8\"", quote(cell)), row.line);
    }

  // A title may stand above the headings.
  const auto top = std::span{rows}.first(std::min(rows.size(), most_title_lines));
  const auto heading_row = std::ranges::find_if(top, [&](const CsvRow& row) {
    return (row.cells.size() > 1 || &row == rows.data() || column) && !name_columns(row.cells, column).empty();
  });
  std::vector<std::string> headings{"name"};
  std::vector<std::size_t> columns{0};
  if (heading_row != top.end()) {
    headings = heading_row->cells;
    columns = name_columns(headings, column);
    rows.erase(rows.begin(), rows.begin() + (heading_row - top.begin()) + 1);
    drop_rows_of_canvas(rows);
  } else if (column || std::ranges::any_of(top, [](const CsvRow& row) { return row.cells.size() > 1; })) {
    throw format_error(
        ErrorCode::bad_header, file,
        column ? formatted("no column has the heading {}", quote(*column))
               : "no column has a heading such as name, username or email; --column says which has the entrants' names",
        rows.empty() ? 0 : rows.front().line);
  }
  if (rows.empty()) throw format_error(ErrorCode::empty_file, file, "it lists no entrant");

  std::vector<RosterRow> roster;
  std::map<std::string, std::size_t> line_of_name;
  for (const CsvRow& row : rows) {
    try {
      roster.push_back(roster_row_of(row.cells, headings, columns));
      roster.back().line = row.line;
    } catch (const InputError& error) {
      throw format_error(error.code, file, error.what(), row.line);
    }
    if (const auto [first, is_new] = line_of_name.emplace(lower_case(roster.back().name), row.line); !is_new)
      throw format_error(
          ErrorCode::duplicate, file,
          formatted("{} is on line {} too; --column can take the names from another column, such as an ID",
                    quote(roster.back().name), first->second),
          row.line);
  }
  return roster;
}

void require_same_people(Store& store, const std::vector<RosterRow>& roster, std::string_view file) {
  using Cell = std::pair<std::string, std::string>;
  std::map<std::string, Json> details_of;
  std::multimap<Cell, std::string> holders;
  for (const Entrant& entrant : store.read(all_entrants)) {
    const Json& details = details_of[lower_case(entrant.name)] = Json::parse(entrant.details);
    for (const auto& item : details.items()) holders.emplace(Cell{item.key(), item.value()}, entrant.name);
  }
  std::map<Cell, int> uses;
  for (const RosterRow& row : roster)
    for (const Cell& cell : row.details) ++uses[cell];

  for (const RosterRow& row : roster)
    for (const Cell& cell : row.details) {
      const auto& [heading, value] = cell;
      // A value that several people share, such as a section's ID, tells nothing.
      if (value.empty() || !tells_people_apart(heading) || uses[cell] > 1) continue;
      const auto refuse = [&](const std::string& cause) {
        throw format_error(ErrorCode::inconsistent, file, cause + "; --update takes the file as it is", row.line);
      };
      if (const auto known = details_of.find(lower_case(row.name)); known != details_of.end()) {
        if (const std::string stored = known->second.value(heading, ""); !stored.empty() && stored != value)
          refuse(formatted("the entrant {} has the {} {}, not {}, so this may be another person", quote(row.name),
                           quote(heading), quote(stored), quote(value)));
      } else if (holders.count(cell) == 1) {
        refuse(formatted("the {} {} is that of the entrant {}, whom 'seedjudge contest rename' can give this name",
                         quote(heading), quote(value), quote(holders.find(cell)->second)));
      }
    }
}

void enrol(Store& store, const std::vector<RosterRow>& roster,
           const std::function<void(const report::Document&)>& deliver) {
  store.write([&](Database& database) {
    std::vector<report::Fields> rows;
    std::int64_t added = 0;
    for (const RosterRow& row : roster) {
      std::optional<std::string> token;
      if (!find_entrant(database, row.name)) token = issue_token(database, row.name);
      added += token ? 1 : 0;
      report::Fields& fields = rows.emplace_back(report::Fields{{"entrant", row.name}, {"token", token}});
      Json details = Json::object();
      for (const auto& [heading, cell] : row.details) {
        if (details.contains(heading)) continue;
        details[heading] = cell;
        fields.push_back({heading, cell});
      }
      database.run("UPDATE entrants SET details = json_patch(details, ?) WHERE name = ?", line_of(details), row.name);
    }
    report::Document document;
    document.add({{"added", added, "added"}, {"kept", std::ssize(roster) - added, "there already"}});
    document.csv = report::Table::of(std::move(rows));
    document.add("entrants", document.csv);
    deliver(document);
  });
}

}  // namespace seedjudge::contest
