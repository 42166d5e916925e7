#include "arena/device_choice.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "runs/audit/audit_report.hpp"
#include "runs/audit/replay.hpp"

namespace seedjudge::cli {
namespace {

runs::AuditOptions audit_options_of(const Arguments& arguments) {
  runs::AuditOptions options{.sample = count_of(arguments, "sample", 1, runs::max_units),
                             .partial = arguments.has("partial")};
  if (const auto file = arguments.value("key")) options.public_key = runs::read_public_key(*file);
  if (const auto hex = arguments.value("root")) {
    options.root = runs::parse_digest(lower_case(*hex));
    if (!options.root)
      throw InputError{ErrorCode::bad_value, formatted("--root is {}; it must be 64 hex digits", quote(*hex))};
  }
  for (const Option& option : solver_options())
    if (arguments.has(option.name) && !arguments.has("replay") &&
        !(option.name == "no-sandbox" && arguments.has("challenge")))
      throw InputError{ErrorCode::conflicting_options, formatted("--{} goes only with --replay", option.name)};
  return options;
}

ExitStatus audit_run(const Arguments& arguments) {
  if (arguments.operands().size() != 1)
    throw InputError{ErrorCode::missing_argument, "name one run to audit: its folder, or an archive of it"};
  runs::AuditOptions options = audit_options_of(arguments);
  open_challenges(arguments);
  std::optional<runs::StoredRun> stored_run;
  try {
    stored_run.emplace(arguments.operands().front());
  } catch (const FormatError& error) {
    print_report(arguments, std::nullopt,
                 report::plain(formatted("FAILED  {}\n", error.what()),
                               {{"valid", false}, {"proved", true}, {"reason", error.what()}}));
    return ExitStatus::rejected;
  }
  runs::Audit audit;
  with_resources(arguments, std::nullopt, [&](const Resources& resources) {
    if (arguments.has("replay"))
      options.replay = runs::replay_request(*stored_run, solver_of(arguments), resources.device);
    audit = runs::audit(*stored_run, options,
                        {resources.threads, choose_device(resources.device), resources.progress, resources.recount});
  });
  print_report(arguments, std::nullopt, report_of(stored_run->job(), audit));
  return audit.passed() ? ExitStatus::done : ExitStatus::rejected;
}

Command audit_command() {
  const std::vector<Option> options{
      {"sample", "N", "verify or replay only N nonces or shards, drawn at random"},
      challenge_option(),
      recount_option(),
      {"root", "HEX", "the Merkle root that the run must have"},
      {"key", "FILE", "the Ed25519 public key, in PEM form, that must have signed it"},
      {"partial", "", "accept a run that is not finished, or lacks solutions"},
      {"replay", "", "also run the solver again, or the one named below, and compare the solutions"}};
  return {.name = "audit",
          .summary = "Check a run's receipt and verify its solutions again, with no need of a GPU",
          .usage = "DIR [OPTION]...",
          .options = joined(options, solver_options()),
          .run = audit_run,
          .plain_examples = {"runs/best", "best.tar --key public.pem --sample 20 --replay"}};
}

const CommandRegistration audit_registration{80, audit_command};

}  // namespace
}  // namespace seedjudge::cli
