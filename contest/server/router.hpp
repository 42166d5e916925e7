#pragma once

#include "contest/server/rate_limit.hpp"
#include "contest/server/routes.hpp"

namespace seedjudge::contest {

/// Finds out who is asking, holds them to their limits, and calls the route. Whatever goes wrong becomes a response.
class Router {
 public:
  explicit Router(Contest contest);

  HttpResponse answer(const HttpRequest& request);

 private:
  void admit(Call& call);
  HttpResponse dispatch(Call& call);

  Contest contest_;
  std::vector<Route> routes_;
  RateLimit rate_limit_;
  std::mutex mutex_;
  std::map<std::int64_t, int> requests_of_;  ///< The number of requests in progress for each entrant.
};

}  // namespace seedjudge::contest
