#pragma once

#include "contest/http/server.hpp"
#include "contest/rules/rules.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::contest {

struct ServeJob {
  DataFolder folder;
  Endpoint endpoint;
  std::vector<std::string> verifier_command;  ///< Starts a process that calls `verify_for_server`.
  unsigned verifiers = 3;
};

/// One more than the threads, as one is kept free of any one entrant's backlog; from 3 to 9.
unsigned usual_verifiers(unsigned threads);

/// Runs a contest until SIGINT or SIGTERM, making the default one if the folder has none. Call it before starting any
/// thread. `ready` gets the server's address and its rules.
void serve(const ServeJob& job, const std::function<void(const std::string& url, const Rules&)>& ready);

}  // namespace seedjudge::contest
