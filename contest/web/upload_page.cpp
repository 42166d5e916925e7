#include "contest/web/parts.hpp"

#include "common/text/format.hpp"

namespace seedjudge::contest::web {

HttpResponse upload_page(const Call& call) {
  Html boards;
  for (const Board& board : call.rules().boards)
    if (board.kind == BoardKind::fixed && call.is_open_to_viewer(board))
      boards += option(
          board.name,
          formatted("{}{}", board.name, board.instances > 1 ? formatted(" (nonces 0 to {})", board.instances - 1) : ""),
          call.optional_text("board") == board.name);

  const Html fields =
      field("Board", element("select", {{"name", "board"}}, boards)) +
      field("Nonce of the instance",
            element("input", {{"name", "nonce"}, {"type", "number"}, {"min", "0"}, {"value", "0"}, {"required", ""}},
                    {})) +
      field("Your solver's name",
            element("input", {{"name", "solver"}, {"maxlength", formatted("{}", max_name_bytes)}, {"required", ""}},
                    {})) +
      field("Solution file, plain or compressed",
            element("input", {{"name", "file"}, {"type", "file"}, {"required", ""}}, {})) +
      token_field() + element("button", "Upload") + element("output", {{"role", "status"}}, {});
  const Html content =
      styled("p", "lead",
             "For boards with fixed instances. A judged board has a form on its own page, and the others are entered "
             "with " +
                 element("code", "seedjudge submit") + ".") +
      (boards.markup().empty() ? styled("p", "warning", "No board with fixed instances is open.")
                               : element("form", {{"id", "upload"}, {"class", "card"}, {"method", "post"}}, fields)) +
      element("noscript",
              styled("p", "warning", "This form needs JavaScript. Without it, use seedjudge submit --solution."));
  return {.type = html_type, .text = framed(call, "Upload", "Upload a solution", content)};
}

}  // namespace seedjudge::contest::web
