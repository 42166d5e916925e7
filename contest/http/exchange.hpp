#pragma once

#include "contest/http/acceptor.hpp"
#include "contest/http/connection.hpp"
#include "contest/http/server.hpp"

namespace seedjudge::contest {

/// Reads one request, answers it and logs it. Returns whether the connection can carry another. `scheme` is "http://"
/// or "https://".
bool answer_request(Connection& connection, Peer& peer, std::string_view scheme, const HttpServer::Handler& handler);

}  // namespace seedjudge::contest
