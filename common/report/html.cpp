#include "common/report/html.hpp"

#include <algorithm>
#include <array>

#include "common/text/format.hpp"

namespace seedjudge::pages {
namespace {

bool has_no_end_tag(std::string_view tag) {
  constexpr std::array<std::string_view, 6> tags{"br", "hr", "img", "input", "link", "meta"};
  return std::ranges::find(tags, tag) != tags.end();
}

std::vector<Attribute> cell_attributes(const Column& column, Attribute own) {
  std::vector<Attribute> attributes{std::move(own)};
  if (column.numeric) attributes.push_back({"class", "number"});
  return attributes;
}

}  // namespace

Html::Html(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  for (const char letter : text) {
    if (const std::size_t which = special.find(letter); which != std::string_view::npos)
      markup_ += entities[which];
    else if (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t')
      markup_ += "&#xfffd;";
    else
      markup_ += letter;
  }
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(Name tag, const std::vector<Attribute>& attributes, const Html& content) {
  Html html;
  html.markup_ = formatted("<{}", tag.text);
  for (const Attribute& attribute : attributes)
    html.markup_ += formatted(" {}=\"{}\"", attribute.name.text, Html{attribute.value}.markup_);
  html.markup_ += has_no_end_tag(tag.text) ? ">" : formatted(">{}</{}>", content.markup_, tag.text);
  return html;
}

Html table(const std::vector<Column>& columns, const std::vector<std::vector<Html>>& rows) {
  Html headings;
  for (const Column& column : columns)
    headings += element("th", cell_attributes(column, {"scope", "col"}), column.heading);
  Html body;
  for (const std::vector<Html>& row : rows) {
    Html cells;
    for (std::size_t i = 0; i < row.size(); ++i)
      cells += element("td", cell_attributes(columns.at(i), {"data-heading", columns.at(i).heading}),
                       element("span", row[i]));
    body += element("tr", cells) + "\n";
  }
  return styled("div", "table", element("table", element("thead", element("tr", headings)) + element("tbody", body)));
}

std::string page(std::string_view title, const Html& body, std::optional<std::string_view> stylesheet_path) {
  const std::string style =
      stylesheet_path ? element("link", {{"rel", "stylesheet"}, {"href", std::string{*stylesheet_path}}}, {}).markup()
                      : formatted("<style>{}</style>", stylesheet());
  return formatted(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width, initial-scale=1\">\n{}\n{}\n</head>\n{}\n</html>\n",
      element("title", title).markup(), style, element("body", body).markup());
}

}  // namespace seedjudge::pages
