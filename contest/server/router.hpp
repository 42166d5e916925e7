#pragma once

#include "contest/server/routes.hpp"

namespace seedjudge::contest {

/// Finds out who is asking, holds them to their limits, and calls the route. Whatever goes wrong becomes a response.
class Router {
 public:
  explicit Router(Contest contest);

  /// Requests from now on see these rules, which must outlive the router.
  void adopt(const ContestRules& rules);
  /// For the organiser's page. It holds until other rules are adopted.
  void note_fault_of_rules(std::string fault);

  HttpResponse answer(const HttpRequest& request);

 private:
  void identify(Call& call);
  void admit(Call& call);
  HttpResponse dispatch(Call& call);

  Contest contest_;
  std::vector<Route> routes_;
  Sessions sessions_;
  std::mutex mutex_;
  std::shared_ptr<Edition> edition_;
  std::optional<std::string> fault_of_rules_;
  std::map<std::int64_t, int> requests_of_;  ///< The number of requests in progress for each entrant.
};

}  // namespace seedjudge::contest
