#include "contest/rules/statement.hpp"

#include <algorithm>
#include <array>

#include "common/error.hpp"
#include "common/files/encoding.hpp"
#include "common/files/input_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "contest/rules/markdown.hpp"

namespace seedjudge::contest {
namespace {

using pages::element;
using pages::Html;

/// The nodes of extensions have no constants, only names.
bool is_a(cmark_node* node, std::string_view type) {
  return node != nullptr && cmark_node_get_type_string(node) == type;
}

Html link_if_safe(cmark_node* link, const Html& content) {
  for (cmark_node* outer = cmark_node_parent(link); outer != nullptr; outer = cmark_node_parent(outer))
    if (is_a(outer, "link") || is_a(outer, "image")) return content;
  const std::string address = cmark_node_get_url(link);
  const auto starts_so = [lowered = lower_case(address)](const char* start) { return lowered.starts_with(start); };
  if (std::ranges::none_of(std::array{"http://", "https://", "mailto:", "/", "#"}, starts_so)) return content;
  return element("a", {{"href", address}, {"rel", "noreferrer"}}, content);
}

/// The page has the only first-level heading.
Html heading_at(int level, const Html& content) {
  return level == 1 ? element("h2", content) : level == 2 ? element("h3", content) : element("h4", content);
}

Html extension_of(cmark_node* node, const Html& content) {
  if (is_a(node, "table")) return element("table", content);
  if (is_a(node, "table_header")) return element("thead", element("tr", content));
  if (is_a(node, "table_row")) return element("tr", content);
  if (is_a(node, "table_cell"))
    return is_a(cmark_node_parent(node), "table_header") ? element("th", content) : element("td", content);
  return is_a(node, "strikethrough") ? element("del", content) : content;
}

Html element_of(cmark_node* node, const Html& content) {
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_HEADING:
      return heading_at(cmark_node_get_heading_level(node), content);
    case CMARK_NODE_PARAGRAPH:
      return cmark_node_get_list_tight(cmark_node_parent(cmark_node_parent(node))) != 0 ? content
                                                                                        : element("p", content);
    case CMARK_NODE_BLOCK_QUOTE:
      return element("blockquote", content);
    case CMARK_NODE_LIST:
      if (cmark_node_get_list_type(node) == CMARK_BULLET_LIST) return element("ul", content);
      return element("ol", {{"start", formatted("{}", cmark_node_get_list_start(node))}}, content);
    case CMARK_NODE_ITEM:
      return element("li", content);
    case CMARK_NODE_THEMATIC_BREAK:
      return element("hr", {});
    case CMARK_NODE_CODE_BLOCK:
      return element("pre", cmark_node_get_literal(node));
    case CMARK_NODE_HTML_BLOCK:
      return element("p", cmark_node_get_literal(node));
    case CMARK_NODE_TEXT:
    case CMARK_NODE_HTML_INLINE:
      return cmark_node_get_literal(node);
    case CMARK_NODE_CODE:
      return element("code", cmark_node_get_literal(node));
    case CMARK_NODE_SOFTBREAK:
      return "\n";
    case CMARK_NODE_LINEBREAK:
      return element("br", {});
    case CMARK_NODE_EMPH:
      return element("em", content);
    case CMARK_NODE_STRONG:
      return element("strong", content);
    // Pages load nothing from other sites, so a picture becomes a link to it.
    case CMARK_NODE_IMAGE:
    case CMARK_NODE_LINK:
      return link_if_safe(node, content);
    default:
      return extension_of(node, content);
  }
}

Html content_of(cmark_node* node, const std::string& file, std::size_t depth) {
  if (depth > max_statement_depth)
    throw format_error(ErrorCode::limit_exceeded, file,
                       formatted("it is nested more than {} deep", max_statement_depth));
  Html content;
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr; child = cmark_node_next(child)) {
    content += element_of(child, content_of(child, file, depth + 1));
    if (content.markup().size() > max_statement_html_bytes) throw MarkdownTree::TooLarge{};
  }
  return content;
}

}  // namespace

Statement read_statement(const std::filesystem::path& file) {
  const InputFile input{file};
  if (input.bytes().size() > max_statement_bytes)
    throw format_error(ErrorCode::limit_exceeded, input.name(),
                       formatted("it is past the limit of {} bytes for a statement", max_statement_bytes));
  std::string decoded;
  const std::string_view text = text_in(input.bytes(), decoded, input.name());
  try {
    return {std::string{text},
            pages::styled("div", "statement", content_of(MarkdownTree{text}.root(), input.name(), 0))};
  } catch (const MarkdownTree::TooLarge&) {
    throw format_error(ErrorCode::limit_exceeded, input.name(),
                       "it makes too large a page; shorten its tables, or the addresses that it refers to often");
  }
}

}  // namespace seedjudge::contest
