#pragma once

#include "arena/contest/http/acceptor.hpp"
#include "arena/contest/http/connection.hpp"
#include "arena/contest/http/server.hpp"

namespace seedjudge::contest {

/// Reads one request, answers it and logs it. Says whether the connection can carry another. `scheme` is as "http://".
bool answer_request(Connection& connection, Peer& peer, std::string_view scheme, const HttpServer::Handler& handler);

}  // namespace seedjudge::contest
