#pragma once

#include "contest/server/routes.hpp"

namespace seedjudge::contest {

struct ServeJob {
  DataFolder folder;
  Endpoint endpoint;
  std::vector<std::string> verifier_command;  ///< Starts a process that calls `verify_for_server`.
  unsigned verifiers = 3;
  WriteStarter write_starter;
};

/// The default number of verifier processes, from 3 to 9. It is one more than `threads`, because no entrant may occupy
/// all of them.
unsigned usual_verifiers(unsigned threads);

/// Waits for at most the given time, and says whether the server is to stop.
using WaitForStop = std::function<bool(std::chrono::nanoseconds)>;

/// Runs a contest, and makes the default one if the folder has none. `ready` gets the server's address and its rules.
void serve(const ServeJob& job, const std::function<void(const std::string& url, const ContestRules&)>& ready,
           const WaitForStop& wait_for_stop);

}  // namespace seedjudge::contest
