#pragma once

#include <filesystem>

#include "common/report/document.hpp"

// The four forms of a report. In each of them, a user's text stays text.
namespace seedjudge::report {

/// The version that the JSON and the CSV of every report give as `format`.
inline constexpr int format_version = 1;
/// A page shows no more rows of one table.
inline constexpr std::size_t max_page_rows = 1000;

using Sink = std::function<void(std::string_view)>;
using Renderer = void (*)(const Document&, const Sink&);

/// Control characters become question marks, so that no text can steer a terminal.
void as_text(const Document& document, const Sink& sink);
/// One object on one line. Bytes that are not UTF-8 become U+FFFD.
void as_json(const Document& document, const Sink& sink);
/// The document's `csv` table. No text is left for a spreadsheet to run as a formula.
void as_csv(const Document& document, const Sink& sink);
/// One page with no script and no outside file.
void as_page(const Document& document, const Sink& sink);

std::string rendered(const Document& document, Renderer render);
/// Writes the file whole or not at all. The name "-" is standard output.
void save(const Document& document, Renderer render, const std::filesystem::path& file);

/// The value as people read it. A list or a group gives one item for each member.
std::vector<std::string> items_of(const Value& value, Format format = nullptr);
/// Those items, with commas between them.
std::string text_of(const Value& value, Format format = nullptr);

/// The value as a cell of CSV. Text is in quotes, and numbers read back exactly.
std::string csv_cell(const Value& value);
/// The table as a page shows it.
pages::Html html_of(const Table& table);

}  // namespace seedjudge::report
