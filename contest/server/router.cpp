#include "contest/server/router.hpp"

#include "common/text/format.hpp"
#include "contest/server/log.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest {
namespace {

constexpr int max_requests_at_once = 16;

std::string_view take_piece(std::string_view& path) {
  const std::string_view piece = path.substr(0, path.find('/', 1));
  path.remove_prefix(piece.size());
  return piece;
}

/// The values of the pattern's names, if the path fits it.
std::optional<std::map<std::string, std::string>> match(std::string_view pattern, std::string_view path) {
  std::map<std::string, std::string> values;
  while (!pattern.empty() && path.starts_with('/')) {
    const std::string_view wanted = take_piece(pattern);
    const std::string_view given = take_piece(path);
    if (wanted.starts_with("/{") && given.size() > 1)
      values.emplace(wanted.substr(2, wanted.size() - 3), given.substr(1));
    else if (wanted != given)
      return std::nullopt;
  }
  return pattern.empty() && path.empty() ? std::optional{values} : std::nullopt;
}

Refusal current_refusal() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal;
  } catch (const InputError& error) {
    return {HttpStatus::bad_request, ErrorCode::bad_request, error.what()};
  } catch (const MachineError& error) {
    log_line({{"error", error.what()}});
    return {HttpStatus::cannot_store, ErrorCode::cannot_store,
            "the server cannot use its disk just now; send this again later", std::chrono::seconds{5}};
  } catch (const std::exception& error) {
    log_line({{"error", error.what()}});
    return {HttpStatus::internal_error, ErrorCode::internal_error, "the server failed; its log says why"};
  }
}

}  // namespace

Router::Router(Contest contest)
    : contest_{std::move(contest)}, routes_{api_routes()}, rate_limit_{contest_.referee.rules().requests_per_second} {
  const std::vector<Route> pages = page_routes();
  routes_.insert(routes_.end(), pages.begin(), pages.end());
}

void Router::admit(Call& call) {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view credentials = call.request.authorization;
  if (lower_case(credentials).starts_with(scheme))
    call.viewer = contest_.referee.store().read(
        [&](Database& database) { return bearer_of(database, trim(credentials.substr(scheme.size()))); });

  int at_once = 0;
  if (call.viewer) {
    const std::lock_guard lock{mutex_};
    at_once = ++requests_of_[call.viewer->id];
  }
  const std::string client = call.viewer ? formatted("entrant {}", call.viewer->id) : call.request.address;
  if (at_once > max_requests_at_once || !rate_limit_.admits(client, std::chrono::steady_clock::now()))
    throw Refusal{HttpStatus::too_many_requests, ErrorCode::too_many_requests,
                  formatted("the limit is {} requests a second, and {} at once",
                            contest_.referee.rules().requests_per_second, max_requests_at_once),
                  std::chrono::seconds{1}};
  if (!credentials.empty() && !call.viewer)
    throw Refusal{HttpStatus::unauthorized, ErrorCode::bad_token, "this token is wrong, or has been revoked"};
}

HttpResponse Router::dispatch(Call& call) {
  const HttpRequest& request = call.request;
  std::string allowed;
  for (const Route& route : routes_) {
    auto values = match(route.path, request.path);
    if (!values) continue;
    if (route.method == (request.method == "HEAD" ? "GET" : request.method)) {
      call.values = std::move(*values);
      call.values.insert(request.query.begin(), request.query.end());
      return route.answer(call);
    }
    allowed += formatted("{}{}", allowed.empty() ? "" : ", ", route.method);
  }
  if (allowed.empty())
    throw Refusal{HttpStatus::not_found, ErrorCode::not_found,
                  formatted("there is nothing at {}", quote(request.path))};
  HttpResponse response =
      response_to({HttpStatus::method_not_allowed, ErrorCode::wrong_method, "this path takes " + allowed});
  response.headers.emplace_back("Allow", allowed);
  return response;
}

HttpResponse Router::answer(const HttpRequest& request) {
  Call call{contest_, request};
  HttpResponse response;
  try {
    admit(call);
    response = dispatch(call);
  } catch (const std::exception&) {
    const Refusal refusal = current_refusal();
    response = response_to(refusal);
    if (!request.path.starts_with("/api/")) {
      response.type = web::html_type;
      response.text = refusal_page(call, refusal);
    }
  }
  if (call.viewer) {
    response.entrant = call.viewer->name;
    const std::lock_guard lock{mutex_};
    --requests_of_[call.viewer->id];
  }
  return response;
}

}  // namespace seedjudge::contest
