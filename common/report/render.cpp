#include "common/report/render.hpp"

#include "common/output_file.hpp"
#include "common/report/figures.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"

// Text, pages and CSV. JSON is in json.cpp, because its library is slow to compile.
namespace seedjudge::report {
namespace {

using pages::element;
using pages::Html;
using pages::styled;
using Texts = std::vector<std::string>;
using Blocks = std::span<const Document::Block>;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

std::string join(const Texts& texts, std::string_view separator) {
  std::string joined;
  for (const std::string& text : texts) joined.append(&text == texts.data() ? "" : separator).append(text);
  return joined;
}

/// Takes the blocks from the front for as long as they are of one kind.
template <class Kind>
Blocks take_all(Blocks& blocks) {
  const auto end = std::ranges::find_if_not(blocks, [](const auto& block) { return holds_alternative<Kind>(block); });
  const Blocks taken{blocks.begin(), end};
  blocks = blocks.subspan(taken.size());
  return taken;
}

/// A column that people see: it has a label, and a value in some row.
struct Column {
  std::size_t field = 0;
  std::string heading;
  std::size_t width = 0;
  bool numeric = false;
};

std::string cell_of(const Field& field) { return printable(text_of(field.value, field.format)); }

std::vector<Column> columns_of(const Table& table, std::size_t rows) {
  std::vector<Column> columns;
  for (std::size_t index = 0; index < rows; ++index) {
    const Fields row = table.row(index);
    columns.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t width = row[i].label != nullptr ? display_width(cell_of(row[i])) : 0;
      if (width == 0) continue;
      const auto& data = row[i].value.data;
      columns[i] = {i, row[i].label, std::max({columns[i].width, width, display_width(row[i].label)}),
                    columns[i].numeric || row[i].format != nullptr || holds_alternative<std::int64_t>(data) ||
                        holds_alternative<double>(data)};
    }
  }
  std::erase_if(columns, [](const Column& column) { return column.width == 0; });
  return columns;
}

void write_table(const Table& table, const Sink& sink) {
  const std::vector<Column> columns = columns_of(table, table.size);
  const auto write_line = [&](const auto& cell_in) {
    std::string line;
    for (const Column& column : columns) {
      const std::string cell = cell_in(column);
      const std::string padding(column.width - display_width(cell), ' ');
      line += "  " + (column.numeric ? padding + cell : cell + padding);
    }
    sink(line.erase(line.find_last_not_of(' ') + 1) + '\n');
  };
  write_line([](const Column& column) { return column.heading; });
  for (std::size_t index = 0; index < table.size; ++index)
    write_line([row = table.row(index)](const Column& column) { return cell_of(row[column.field]); });
}

/// A line may break between these: the words of a text, or else the items of a list.
Texts breakable_pieces(const Document::Entry& entry) {
  if (const auto* text = get_if<std::string>(&entry.value.data)) {
    Texts words;
    for (std::size_t start = 0; start < text->size(); start += words.back().size() + 1)
      words.push_back(text->substr(start, text->find(' ', start) - start));
    return words;
  }
  Texts items = items_of(entry.value, entry.format);
  for (std::size_t i = 0; i + 1 < items.size(); ++i) items[i] += ',';
  return items;
}

void write_entries(Blocks entries, const Sink& sink) {
  constexpr std::size_t page_width = 100;
  std::size_t label_width = 0;
  for (const auto& block : entries) label_width = std::max(label_width, get<Document::Entry>(block).label.size());
  for (const auto& block : entries) {
    const auto& entry = get<Document::Entry>(block);
    std::string line = "  " + printable(entry.label);
    const std::size_t margin = label_width + 3;
    line.resize(margin, ' ');
    for (const std::string& piece : breakable_pieces(entry)) {
      if (line.size() > margin && line.size() + piece.size() >= page_width)
        sink(std::exchange(line, std::string(margin, ' ')) + '\n');
      line += ' ' + printable(piece);
    }
    sink(line + '\n');
  }
}

std::string text_of(const Document::Prose& prose, bool is_first) {
  const auto& [role, text] = prose;
  if (role == Role::verbatim) return printable(text, "\n\t");
  if (role == Role::note) return formatted("  {}\n", printable(text));
  if (role != Role::log) return formatted("{}{}\n", is_first ? "" : "\n", printable(text));
  std::string lines;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    lines += formatted("  | {}\n", printable(text.substr(start, end - start), "\t"));
  }
  return lines;
}

Html html_of(const Document::Prose& prose) {
  switch (prose.role) {
    case Role::title:
      return element("h1", prose.text);
    case Role::lead:
      return styled("p", "lead", prose.text);
    case Role::heading:
      return element("h2", prose.text);
    case Role::verdict:
      return styled("p", "verdict", prose.text);
    case Role::warning:
      return styled("p", "warning", prose.text);
    case Role::note:
      return styled("p", "note", prose.text);
    case Role::log:
    case Role::verbatim:
      break;
  }
  return element("pre", prose.text);
}

/// One quoted cell that a spreadsheet shows and never runs.
std::string quoted_cell(std::string_view text) {
  // A spreadsheet takes these for the start of a formula, even within quotes.
  const bool risky = text.find_first_of("=+-@\t\r\n ") == 0;
  std::string cell = risky ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// The value as a program reads it back, with nothing rounded.
std::string exact_text(const Value& value) {
  return std::visit(Overloaded{[](bool flag) -> std::string { return flag ? "true" : "false"; },
                               [](double number) { return shortest_text(number); },
                               [](const Texts& texts) { return join(texts, " "); },
                               [](const Fields& group) {
                                 Texts members;
                                 for (const Field& field : group)
                                   members.push_back(formatted("{}={}", field.key, exact_text(field.value)));
                                 return join(members, " ");
                               },
                               [&](const auto& /*other*/) { return report::text_of(value); }},
                    value.data);
}

}  // namespace

std::string csv_cell(const Value& value) {
  const bool is_text = std::visit([]<class Data>(const Data&) { return std::ranges::range<Data>; }, value.data);
  return is_text ? quoted_cell(exact_text(value)) : exact_text(value);
}

Texts items_of(const Value& value, Format format) {
  const auto members_of = [format](const Fields& group) {
    Texts members;
    for (const Field& field : group)
      if (!field.value.is_absent())
        members.push_back(formatted("{} {}", field.label != nullptr ? field.label : field.key,
                                    join(items_of(field.value, field.format != nullptr ? field.format : format), " ")));
    return members;
  };
  return std::visit(
      Overloaded{[](std::monostate) { return Texts{}; }, [](bool flag) { return Texts{flag ? "yes" : "no"}; },
                 [&](std::int64_t number) {
                   return Texts{format != nullptr ? format(static_cast<double>(number)) : std::to_string(number)};
                 },
                 [&](double number) { return Texts{format != nullptr ? format(number) : formatted("{:.4g}", number)}; },
                 [](const std::string& text) { return Texts{text}; }, [](const Texts& texts) { return texts; },
                 members_of,
                 [&](const std::vector<Fields>& groups) {
                   Texts items;
                   for (const Fields& group : groups) items.push_back(join(members_of(group), " "));
                   return items;
                 }},
      value.data);
}

std::string text_of(const Value& value, Format format) { return join(items_of(value, format), ", "); }

void as_text(const Document& document, const Sink& sink) {
  bool is_first = true;
  for (Blocks blocks = document.blocks; !blocks.empty();) {
    const Document::Block& block = blocks.front();
    if (holds_alternative<Document::Entry>(block)) {
      write_entries(take_all<Document::Entry>(blocks), sink);
      is_first = false;
      continue;
    }
    if (const auto* table = get_if<Table>(&block)) write_table(*table, sink);
    if (const auto* prose = get_if<Document::Prose>(&block);
        prose != nullptr && prose->role != Role::title && prose->role != Role::warning)
      sink(text_of(*prose, std::exchange(is_first, false)));
    blocks = blocks.subspan(1);
  }
}

Html html_of(const Table& table) {
  std::vector<std::vector<Html>> rows(std::min(table.size, max_page_rows));
  const std::vector<Column> columns = columns_of(table, rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Fields row = table.row(index);
    for (const Column& column : columns) rows[index].emplace_back(cell_of(row[column.field]));
  }
  std::vector<pages::Column> headings;
  headings.reserve(columns.size());
  for (const Column& column : columns) headings.push_back({column.heading, column.numeric});
  Html html = pages::table(headings, rows);
  if (rows.size() == table.size) return html;
  return html + styled("p", "note", formatted("These are the first {} of {} rows.", rows.size(), table.size));
}

void as_page(const Document& document, const Sink& sink) {
  std::string title;
  Html body;
  for (Blocks blocks = document.blocks; !blocks.empty();) {
    if (holds_alternative<Document::Entry>(blocks.front())) {
      Html list;
      for (const auto& block : take_all<Document::Entry>(blocks)) {
        const auto& [label, value, format] = get<Document::Entry>(block);
        list += element("dt", label) + element("dd", text_of(value, format));
      }
      body += element("dl", list);
    } else if (holds_alternative<Document::Picture>(blocks.front())) {
      Html pictures;
      for (const auto& block : take_all<Document::Picture>(blocks)) pictures += get<Document::Picture>(block)();
      body += styled("div", "plots", pictures);
    } else {
      const auto* prose = get_if<Document::Prose>(&blocks.front());
      if (prose != nullptr && prose->role == Role::title) title = prose->text;
      body += prose != nullptr ? html_of(*prose) : html_of(get<Table>(blocks.front()));
      blocks = blocks.subspan(1);
    }
  }
  sink(pages::page(title, element("main", body)));
}

void as_csv(const Document& document, const Sink& sink) {
  const auto write_line = [&](std::string line, const Fields& row, const auto& cell_for) {
    for (const Field& field : row)
      if (!field.key.empty()) line += ',' + cell_for(field);
    sink(line + '\n');
  };
  const Table& table = document.csv;
  write_line("format", table.size > 0 ? table.row(0) : Fields{}, [](const Field& field) {
    // A key may hold the name of a user's setting.
    const bool is_plain = field.key.find_first_of("=+@,\"\t\r\n ") == std::string::npos && field.key.front() != '-';
    return is_plain ? field.key : quoted_cell(field.key);
  });
  for (std::size_t index = 0; index < table.size; ++index)
    write_line(std::to_string(format_version), table.row(index),
               [](const Field& field) { return csv_cell(field.value); });
}

std::string rendered(const Document& document, Renderer render) {
  std::string text;
  render(document, [&](std::string_view piece) { text += piece; });
  return text;
}

void save(const Document& document, Renderer render, const std::filesystem::path& file) {
  OutputFile output{file};
  render(document, [&](std::string_view piece) { output.write(piece); });
  output.commit();
}

}  // namespace seedjudge::report
