#pragma once

#include "contest/server/routes.hpp"

namespace seedjudge::contest {

/// All that the caller may know of an attempt on a judged board. The API and the page both show only this.
struct EntryView {
  StoredAttempt attempt;
  std::optional<std::int64_t> place;  ///< In the queue.
  bool lacks_worker = false;          ///< It waits, and no worker that could take it is running.
  std::optional<Judging> present;     ///< In the board's main round.
  std::optional<Judging> last;        ///< In its final round, once that is complete.
  std::vector<Judging> earlier;       ///< In rounds that later ones have replaced.

  /// Whether the caller is the entrant or an organiser. For anyone else, the judgings have no logs and no public
  /// results, and the fields below are empty.
  bool is_own = false;
  std::optional<StoredSource> source;
  bool is_chosen = false;
  bool has_receipt = false;
};

EntryView view_of_entry(const Call& call, std::int64_t attempt);

/// The fields that such an attempt has besides those of any other.
Json entry_json(const EntryView& view);

}  // namespace seedjudge::contest
