#include "contest/client/submit.hpp"

#include "challenges/registry.hpp"
#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "contest/rules/rules.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus submit(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw InputError{ErrorCode::missing_argument, "name one board; the contest's front page lists them"};
  open_challenges(arguments);
  contest::SubmitJob job{.server = server_access_of(arguments, contest::ServerAccess{}.patience),
                         .board = arguments.operands().front(),
                         .name = arguments.value("name"),
                         .solver = solver_of(arguments),
                         .nonces = count_of(arguments, "nonces", 1, contest::max_nonces),
                         .nonce = count_of(arguments, "nonce", 0, contest::max_nonces - 1),
                         .solution = arguments.value("solution"),
                         .chosen = count_of(arguments, "choose", 1, INT32_MAX),
                         .folder = arguments.value("out"),
                         .has_dry_run = !arguments.has("no-rehearsal"),
                         .waits = !arguments.has("no-wait"),
                         .receipt = output_of(arguments, "receipt"),
                         .token_file = arguments.value("token-file")};

  contest::SubmitReport report;
  with_resources(arguments, job.receipt, [&](const Resources& resources) { report = contest::submit(job, resources); });
  print_report(arguments, job.receipt, report.text, report.json);
  return report.failed ? ExitStatus::rejected : ExitStatus::done;
}

Command submit_command() {
  const std::vector<Option> options{
      {"name", "NAME", "your solver's on the leaderboard; attempts under one name are pooled"},
      {"nonces", "N", "how many instances to solve; by default 16, if the board allows that"},
      {"nonce", "N", "on a fixed board, the one instance to solve; by default all"},
      {"solution", "FILE", "on a fixed board, send this file and run no solver"},
      {"choose", "ATTEMPT", "on a judged board, enter this attempt of yours in the final round, in place of your best"},
      {"receipt", "FILE", "save the receipt, a .tar that 'seedjudge audit' checks"},
      {"out", "DIR", "keep the attempt and its solutions here; run again, it is the same attempt"},
      challenge_option(),
      {"no-rehearsal", "", "register without first trying the solver on a practice instance"},
      {"no-wait", "", "end once all is uploaded, without the verdict"}};
  // The default contest names its boards after the challenges.
  const std::string_view board = example_challenges().front()->name();
  return {.name = "submit",
          .summary = "Enter a contest with a solver's source or its answers, and await the verdict",
          .usage = "BOARD --server URL [--solver NAME | --exec COMMAND | --solution FILE] [OPTION]...",
          .options = joined(joined(server_options("600"), options), solver_options()),
          .run = submit,
          .plain_examples = {formatted("{} --server http://127.0.0.1:8080 --token-file token.txt", board),
                             formatted("{} --exec './solver {{instance}} {{solution}}' --name v2 --nonces 64", board),
                             "kernels --solver ./mine", "circuit --solution best.txt --receipt receipt.tar"}};
}

const CommandRegistration submit_registration{130, submit_command};

}  // namespace
}  // namespace seedjudge::cli
