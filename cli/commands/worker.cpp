#include "contest/worker/worker.hpp"

#include "challenges/registry.hpp"
#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "contest/worker/judging.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus work_for_contest(const Arguments& arguments) {
  std::vector<const AnyChallenge*> challenges = all_challenges();
  for (const std::string& folder : arguments.values("challenge"))
    challenges.push_back(&challenge_named(folder + '/', arguments));
  ThreadPool threads{threads_of(arguments)};
  const Resources resources{threads, device_of(arguments)};
  // An internal action: a worker starts a process with it for each job.
  if (const auto& operands = arguments.operands(); operands.size() == 2 && operands.front() == "judge") {
    contest::judge_job({operands.back()}, resources);
    return ExitStatus::done;
  }
  arguments.refuse_operands();

  constexpr std::chrono::days usual_patience{1};
  contest::WorkerJob job{.server = server_access_of(arguments, usual_patience),
                         .machine = arguments.value("machine").value_or(""),
                         .challenges = challenges,
                         .until_idle = arguments.has("until-idle"),
                         .judge_command = {"/proc/self/exe", "worker", "--threads", formatted("{}", threads.size())},
                         .say = [](const std::string& line) { print_aside(line + '\n'); }};
  for (const std::string& folder : arguments.values("challenge"))
    job.judge_command.insert(job.judge_command.end(), {"--challenge", folder});
  job.judge_command.emplace_back("judge");
  for (const char* option : {"token-file", "hide"})
    for (const std::string& path : arguments.values(option)) job.isolation.hidden.emplace_back(path);
  for (const std::string& path : arguments.values("share")) job.isolation.shared.emplace_back(path);

  const std::int64_t judged = contest::work(job, resources);
  print_report(
      arguments, std::nullopt,
      report::plain(formatted("Judged {}, and none is left.\n", pages::counted(judged, "job")), {{"judged", judged}}));
  return ExitStatus::done;
}

Command worker_command() {
  const std::vector<Option> options{
      {"until-idle", "", "end once no job is left that this machine could take"},
      {"machine", "KIND", "declare this machine to be of the kind that a board's machine key names"},
      challenge_option(),
      {"share", "PATH", "let entries read this file or folder too", 0, /*repeatable=*/true},
      {"hide", "PATH", "hide this from entries, such as a library that they may not use", 0, /*repeatable=*/true}};
  return {
      .name = "worker",
      .summary = "Build, run and verify the entries of a contest's judged boards",
      .usage = "--server URL --token-file FILE [OPTION]...",
      .options = joined(server_options("a day"), options),
      .run = work_for_contest,
      .plain_examples = {"--server http://127.0.0.1:8080 --token-file worker.token",
                         "--server https://contest.example.org --token-file worker.token --machine lab --until-idle"}};
}

const CommandRegistration worker_registration{125, worker_command};

}  // namespace
}  // namespace seedjudge::cli
