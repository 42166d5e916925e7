#include "contest/client/submit.hpp"

#include <cstdlib>

#include "challenges/registry.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/rules/rules.hpp"

namespace seedjudge::cli {
namespace {

/// There is no option for the token itself, as every user of the machine can read a command line.
contest::ServerAccess server_access_of(const Arguments& arguments) {
  contest::ServerAccess server{
      .url = arguments.value("server").value_or(std::string{trim(environment_variable("SEEDJUDGE_SERVER"))}),
      .token = std::string{trim(environment_variable("SEEDJUDGE_TOKEN"))},
      .certificate = arguments.value("certificate")};
  unsetenv("SEEDJUDGE_TOKEN");  // The solver must not inherit it.
  if (server.url.empty())
    throw InputError{ErrorCode::missing_argument, "name the contest with --server URL, or set SEEDJUDGE_SERVER"};
  if (const auto file = arguments.value("token-file")) server.token = contest::read_token(*file);
  server.patience = seconds_of(arguments, "patience").value_or(server.patience);
  return server;
}

ExitStatus submit(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw InputError{ErrorCode::missing_argument, "name one board; the contest's front page lists them"};
  contest::SubmitJob job{.server = server_access_of(arguments),
                         .board = arguments.operands().front(),
                         .name = arguments.value("name"),
                         .solver = solver_of(arguments),
                         .nonces = count_of(arguments, "nonces", 1, contest::max_nonces),
                         .nonce = count_of(arguments, "nonce", 0, contest::max_nonces - 1),
                         .solution = arguments.value("solution"),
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
      {"server", "URL", "the contest; by default $SEEDJUDGE_SERVER"},
      {"token-file", "FILE", "holds your token; by default it is $SEEDJUDGE_TOKEN"},
      {"certificate", "FILE", "trust this PEM certificate, such as the server's own"},
      {"name", "NAME", "your solver's on the leaderboard; attempts under one name are pooled"},
      {"nonces", "N", "how many instances to solve; by default 16, if the board allows that"},
      {"nonce", "N", "on a fixed board, the one instance to solve; by default all"},
      {"solution", "FILE", "on a fixed board, send this file and run no solver"},
      {"receipt", "FILE", "save the receipt, a .tar that 'seedjudge audit' checks"},
      {"out", "DIR", "keep the attempt and its solutions here; run again, it is the same attempt"},
      {"patience", "SECONDS", "how long the server may stay away; by default 600"},
      {"no-rehearsal", "", "register without first trying the solver on a practice instance"},
      {"no-wait", "", "end once all is uploaded, without the verdict"}};
  // The default contest names its boards after the challenges.
  const std::string_view board = example_challenges().front()->name();
  return {.name = "submit",
          .summary = "Enter a contest: register an attempt, solve, commit, upload and await the verdict",
          .usage = "BOARD --server URL [--solver NAME | --exec COMMAND | --solution FILE] [OPTION]...",
          .options = joined(options, solver_options()),
          .run = submit,
          .plain_examples = {formatted("{} --server http://127.0.0.1:8080 --token-file token.txt", board),
                             formatted("{} --exec './solver {{instance}} {{solution}}' --name v2 --nonces 64", board),
                             "circuit --solution best.txt --receipt receipt.tar"}};
}

const CommandRegistration submit_registration{130, submit_command};

}  // namespace
}  // namespace seedjudge::cli
