#include "runs/workbench/show.hpp"

#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus show_run(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw InputError{ErrorCode::missing_argument, "name one run to show: its folder, or an archive of it"};
  const runs::ShowOptions options{nonce_of(arguments), arguments.has("log"), output_of(arguments)};
  const auto printed = check_report_files(arguments);
  const runs::StoredRun run{arguments.operands().front()};
  report::Document document;
  with_resources(arguments, printed, [&](const Resources& resources) {
    document = runs::show(run, options, {resources.threads, Device::cpu, resources.progress});
  });
  save_report(arguments, document);
  print_report(arguments, printed, document);
  return ExitStatus::done;
}

Command show_command() {
  return {.name = "show",
          .summary = "List a run's instances with their outcomes and logs, or look into one of them",
          .usage = "DIR [--nonce N] [--log] [-o SOLUTION] [--csv FILE] [--html FILE]",
          .options = {{"nonce", "N", "show all that is known of this nonce, and what is good or bad in its solution"},
                      {"log", "", "also show what the solver printed for each nonce"},
                      output_option("write the nonce's solution, even a rejected one; - is standard output"),
                      {"csv", "FILE", "also write a row for each nonce; - is standard output"},
                      {"html", "FILE", "also write one self-contained page with plots; - is standard output"}},
          .run = show_run,
          .plain_examples = {"runs/mine", "runs/mine --nonce 7 -o solution.txt --html nonce7.html"}};
}

const CommandRegistration show_registration{54, show_command};

}  // namespace
}  // namespace seedjudge::cli
