#pragma once

#include "arena/request.hpp"
#include "contest/client/submit.hpp"

namespace seedjudge::contest {

struct WorkerJob {
  ServerAccess server;
  std::string machine;                          ///< The kind that the organiser declares this machine to be, if any.
  std::vector<const AnyChallenge*> challenges;  ///< Those that it can judge.
  Isolation isolation;                          ///< What entries see and do not see, besides the usual.
  bool until_idle = false;                      ///< It ends once no job that it could take is left.
  /// Starts a process that calls `judge_job`. The job's folder and the option --device are added.
  std::vector<std::string> judge_command;
  std::function<void(const std::string&)> say;  ///< It gets a line for each job.
};

/// Takes jobs from the server, one at a time, and returns how many it has judged. Throws MachineError if there is no
/// sandbox, and a Refusal if the token is not a worker's.
std::int64_t work(const WorkerJob& job, const Resources& resources);

}  // namespace seedjudge::contest
