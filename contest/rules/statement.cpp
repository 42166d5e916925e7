#include "contest/rules/statement.hpp"

#include <md4c.h>

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/files/encoding.hpp"
#include "common/files/input_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest {
namespace {

using pages::element;
using pages::Html;

Html link_if_safe(const MD_ATTRIBUTE& target, const Html& content) {
  std::string address{target.text, target.size};
  for (std::size_t at = 0; (at = address.find("&amp;", at)) != std::string::npos; ++at) address.replace(at, 5, "&");
  const auto starts_so = [&](const char* start) { return lower_case(address).starts_with(start); };
  if (std::ranges::none_of(std::array{"http://", "https://", "mailto:", "/", "#"}, starts_so)) return content;
  return element("a", {{"href", address}, {"rel", "noreferrer"}}, content);
}

/// The page has the only first-level heading.
Html heading_at(unsigned level, const Html& content) {
  return level == 1 ? element("h2", content) : level == 2 ? element("h3", content) : element("h4", content);
}

Html block_of(MD_BLOCKTYPE type, void* detail, const Html& content, unsigned first_number) {
  switch (type) {
    case MD_BLOCK_H:
      return heading_at(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level, content);
    case MD_BLOCK_OL:
      return element("ol", {{"start", formatted("{}", first_number)}}, content);
    case MD_BLOCK_QUOTE:
      return element("blockquote", content);
    case MD_BLOCK_UL:
      return element("ul", content);
    case MD_BLOCK_LI:
      return element("li", content);
    case MD_BLOCK_HR:
      return element("hr", content);
    case MD_BLOCK_CODE:
      return element("pre", content);
    case MD_BLOCK_P:
      return element("p", content);
    case MD_BLOCK_TABLE:
      return element("table", content);
    case MD_BLOCK_THEAD:
      return element("thead", content);
    case MD_BLOCK_TBODY:
      return element("tbody", content);
    case MD_BLOCK_TR:
      return element("tr", content);
    case MD_BLOCK_TH:
      return element("th", content);
    case MD_BLOCK_TD:
      return element("td", content);
    default:
      return content;
  }
}

Html span_of(MD_SPANTYPE type, void* detail, const Html& content) {
  switch (type) {
    case MD_SPAN_A:
      return link_if_safe(static_cast<MD_SPAN_A_DETAIL*>(detail)->href, content);
    // Pages load nothing from other sites, so a picture becomes a link to it.
    case MD_SPAN_IMG:
      return link_if_safe(static_cast<MD_SPAN_IMG_DETAIL*>(detail)->src, content);
    case MD_SPAN_EM:
      return element("em", content);
    case MD_SPAN_STRONG:
      return element("strong", content);
    case MD_SPAN_CODE:
      return element("code", content);
    case MD_SPAN_DEL:
      return element("del", content);
    default:
      return content;
  }
}

Html run_of_text(MD_TEXTTYPE type, std::string_view text) {
  static const std::map<std::string_view, std::string_view> entities{
      {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&nbsp;", "\u00a0"}};
  if (type == MD_TEXT_BR) return element("br", {});
  return type == MD_TEXT_ENTITY && entities.contains(text) ? entities.at(text) : text;
}

struct OpenElement : Html {
  unsigned first_number = 0;  ///< Of a numbered list. The parser gives it only as the list begins.
};

/// The content so far of each element that is open, from the outermost on.
struct OpenElements : std::vector<OpenElement> {
  static OpenElements& in(void* state) { return *static_cast<OpenElements*>(state); }

  /// A result other than zero stops the parser.
  int open(unsigned first_number = 0) {
    emplace_back().first_number = first_number;
    return size() > max_statement_depth ? -1 : 0;
  }
  int close_as(const Html& whole) {
    pop_back();
    back() += whole;
    return 0;
  }
};

}  // namespace

Statement read_statement(const std::filesystem::path& file) {
  const InputFile input{file};
  if (input.bytes().size() > max_statement_bytes)
    throw format_error(ErrorCode::limit_exceeded, input.name(),
                       formatted("it is past the limit of {} bytes for a statement", max_statement_bytes));
  std::string decoded;
  const std::string_view text = text_in(input.bytes(), decoded, input.name());

  const MD_PARSER parser{
      .flags = MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEURLAUTOLINKS,
      .enter_block =
          [](MD_BLOCKTYPE type, void* detail, void* state) {
            return OpenElements::in(state).open(type == MD_BLOCK_OL ? static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start
                                                                    : 0);
          },
      .leave_block =
          [](MD_BLOCKTYPE type, void* detail, void* state) {
            const OpenElement& block = OpenElements::in(state).back();
            return OpenElements::in(state).close_as(block_of(type, detail, block, block.first_number));
          },
      .enter_span = [](MD_SPANTYPE, void*, void* state) { return OpenElements::in(state).open(); },
      .leave_span =
          [](MD_SPANTYPE type, void* detail, void* state) {
            return OpenElements::in(state).close_as(span_of(type, detail, OpenElements::in(state).back()));
          },
      .text =
          [](MD_TEXTTYPE type, const MD_CHAR* start, MD_SIZE size, void* state) {
            OpenElements::in(state).back() += run_of_text(type, {start, size});
            return 0;
          }};
  OpenElements open;
  open.open();
  if (md_parse(text.data(), text.size(), &parser, &open) != 0)
    throw format_error(ErrorCode::limit_exceeded, input.name(),
                       formatted("it is nested more than {} deep", max_statement_depth));
  return {std::string{text}, pages::styled("div", "statement", open.front())};
}

}  // namespace seedjudge::contest
