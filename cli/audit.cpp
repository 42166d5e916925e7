#include "arena/json.hpp"
#include "arena/runs/replay.hpp"
#include "cli/audit_report.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"

namespace seedjudge::cli {
namespace {

receipts::AuditOptions audit_options_of(const Arguments& arguments) {
  receipts::AuditOptions options{.sample = count_of(arguments, "sample", 1, receipts::max_units),
                                 .partial = arguments.has("partial")};
  if (const auto file = arguments.value("key")) options.public_key = receipts::read_public_key(*file);
  if (const auto hex = arguments.value("root")) {
    options.root = receipts::parse_digest(lower_case(*hex));
    if (!options.root) throw InputError{concat("--root is ", quote(*hex), "; it must be 64 hex digits")};
  }
  for (const Option& option : solver_options())
    if (arguments.has(option.name) && !arguments.has("replay"))
      throw InputError{concat("--", option.name, " goes only with --replay")};
  return options;
}

ExitStatus audit_run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw InputError{"name one run to audit: its folder, or an archive of it"};
  receipts::AuditOptions options = audit_options_of(arguments);
  std::optional<receipts::Receipt> receipt;
  try {
    receipt.emplace(arguments.operands().front());
  } catch (const FormatError& error) {
    print_report(arguments, std::nullopt, concat("FAILED  ", error.what(), '\n'),
                 facts_json({{"valid", false}, {"proved", true}, {"reason", std::string{error.what()}}}));
    return ExitStatus::rejected;
  }
  receipts::Audit audit;
  with_resources(arguments, std::nullopt, [&](const Resources& resources) {
    if (arguments.has("replay")) options.replay = runs::replay_of(*receipt, solver_of(arguments), resources.device);
    audit = receipts::audit(
        *receipt, options, {resources.threads, choose_device(resources.device), resources.progress, resources.recount});
  });
  print_report(arguments, std::nullopt, audit_text(receipt->job(), audit),
               nested_json(audit_facts(receipt->job(), audit)));
  return audit.passed() ? ExitStatus::done : ExitStatus::rejected;
}

Command audit_command() {
  const std::vector<Option> options{
      {"sample", "N", "verify or replay only N nonces or shards, drawn at random"},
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
