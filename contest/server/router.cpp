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

Router::Router(Contest contest) : contest_{std::move(contest)} {
  for (const std::vector<Route>& routes : {api_routes(), staff_routes(), page_routes()})
    routes_.insert(routes_.end(), routes.begin(), routes.end());
  adopt(contest_.referee.rules());
}

void Router::adopt(const ContestRules& rules) {
  auto edition = std::make_shared<Edition>(rules, contest_.referee.store());
  const std::lock_guard lock{mutex_};
  edition_.swap(edition);
  fault_of_rules_.reset();
}

void Router::note_fault_of_rules(std::string fault) {
  const std::lock_guard lock{mutex_};
  if (fault != fault_of_rules_) log_line({{"error", "the rules stay as they were: " + fault}});
  fault_of_rules_ = std::move(fault);
}

void Router::identify(Call& call) {
  constexpr std::string_view scheme = "bearer ";
  const HttpRequest& request = call.request;
  std::optional<std::string> token;
  if (lower_case(request.authorization).starts_with(scheme)) token = trim(request.authorization.substr(scheme.size()));
  // Another site can make a browser send its cookie, so that alone permits only reading.
  if (request.authorization.empty() &&
      (request.method == "GET" || request.method == "HEAD" || request.is_from_own_script))
    token = sessions_.token_behind(request.cookies);
  if (!token) return;
  call.store().read([&](Database& database) {
    call.viewer = bearer_of(database, *token);
    if (!call.viewer) call.staff = staff_bearer_of(database, *token);
  });
  if (call.viewer || call.staff) call.token = *token;
}

void Router::admit(Call& call) {
  identify(call);
  if (call.staff) return;  // Any number of workers may share a token.
  int at_once = 0;
  if (call.viewer) {
    const std::lock_guard lock{mutex_};
    at_once = ++requests_of_[call.viewer->id];
  }
  const std::string client = call.viewer ? formatted("entrant {}", call.viewer->id) : call.request.address;
  if (at_once > max_requests_at_once || !call.edition.rate_limit.admits(client, std::chrono::steady_clock::now()))
    throw Refusal{HttpStatus::too_many_requests, ErrorCode::too_many_requests,
                  formatted("the limit is {} requests a second, and {} at once", call.rules().requests_per_second,
                            max_requests_at_once),
                  std::chrono::seconds{1}};
  if (!call.request.authorization.empty() && !call.viewer)
    throw Refusal{HttpStatus::unauthorized, ErrorCode::bad_token, "this token is wrong, or has been revoked"};
}

HttpResponse Router::dispatch(Call& call) {
  const HttpRequest& request = call.request;
  std::string allowed;
  for (const Route& route : routes_) {
    auto values = match(route.path, request.path);
    if (!values) continue;
    if (route.method == (request.method == "HEAD" ? "GET" : request.method)) {
      if (call.rules().is_private && call.token.empty() && !route.is_open_to_all)
        throw Refusal{HttpStatus::unauthorized, ErrorCode::no_token, "this contest is private, so it needs a token"};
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
  std::unique_lock reading{mutex_};
  const std::shared_ptr<Edition> edition = edition_;
  Call call{contest_, *edition, sessions_, request, fault_of_rules_};
  reading.unlock();
  HttpResponse response;
  try {
    admit(call);
    response = dispatch(call);
  } catch (const std::exception&) {
    const Refusal refusal = current_refusal();
    response = response_to(refusal);
    if (!request.path.starts_with("/api/") && !request.is_from_own_script) {
      response.type = web::html_type;
      response.text = refusal_page(call, refusal);
    }
  }
  if (call.staff) response.entrant = call.staff->name;
  if (call.viewer) {
    response.entrant = call.viewer->name;
    const std::lock_guard lock{mutex_};
    --requests_of_[call.viewer->id];
  }
  return response;
}

}  // namespace seedjudge::contest
