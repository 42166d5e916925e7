#include "contest/web/parts.hpp"

#include "common/text/format.hpp"

namespace seedjudge::contest::web {

HttpResponse record_page(const Call& call) {
  constexpr std::int64_t per_page = 50;
  const Board& board = call.board();
  const std::vector<StoredAttempt> attempts = call.attempts(per_page);
  const std::string entrant = call.optional_text("entrant").value_or("");
  Html form =
      field("Entrant", element("input", {{"name", "entrant"}, {"value", entrant}}, {})) + element("button", "Filter");
  Html content =
      styled("p", "lead", "Every attempt stays on the record of " + link_to(board) + ", abandoned ones too.") +
      styled("form", "row", form) + attempts_table(attempts, board);
  if (std::ssize(attempts) == per_page)
    content += element(
        "form", element("input", {{"type", "hidden"}, {"name", "entrant"}, {"value", entrant}}, {}) +
                    element("button", {{"name", "before"}, {"value", formatted("{}", attempts.back().id)}}, "Earlier"));
  return {.type = html_type, .text = framed(call, "Attempts on " + board.name, "All attempts", content)};
}

}  // namespace seedjudge::contest::web
