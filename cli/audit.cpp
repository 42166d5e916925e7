#include <cmath>

#include "arena/json.hpp"
#include "arena/runs/replay.hpp"
#include "cli/output.hpp"
#include "cli/report_text.hpp"
#include "cli/run_support.hpp"
#include "cli/shared_options.hpp"
#include "common/user_text.hpp"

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

void add_sentences(Table& table, std::string label, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) table.add(std::exchange(label, ""), printable(sentence));
}

/// Rounded down, so that a chance is never overstated.
std::string chance_text(double probability) { return formatted("%.6g%%", std::floor(probability * 1e6 + 1e-6) / 1e4); }

std::string detection_text(const receipts::Job& job, const receipts::Detection& detection) {
  std::string text = concat("finds one false ", job.unit_noun(), " among the ", detection.population,
                            " it was drawn from with probability ", chance_text(detection.of_one));
  if (detection.of_hundredth == detection.of_one) return text;
  return concat(text, "; if 1% are false, with ", chance_text(detection.of_hundredth));
}

std::string audit_outcome(const receipts::Job& job, const receipts::Audit& audit) {
  if (!audit.passed()) return concat(audit.fault_count, audit.fault_count == 1 ? " fault" : " faults");
  return concat(audit.whole ? "the merged solution" : concat(audit.verified, " of ", job.count), " verified again",
                audit.failed > 0 ? concat(", ", audit.failed, " recorded as failed") : "",
                audit.not_sampled > 0 ? concat(", ", audit.not_sampled, " not sampled by a contest") : "");
}

std::string audit_text(const receipts::Job& job, const receipts::Audit& audit) {
  constexpr std::size_t most_shown = 10;
  Table table;
  std::vector<std::string> faults = audit.faults;
  if (audit.fault_count > most_shown) {
    faults.resize(most_shown);
    faults.push_back(concat("and ", audit.fault_count - most_shown, " more"));
  }
  add_sentences(table, "faults", faults);
  add_sentences(table, "checked", audit.checked);
  add_sentences(table, "not checked", audit.not_checked);
  if (audit.detection) table.add("the sample", detection_text(job, *audit.detection));
  if (audit.passed() && audit.quality_mean)
    table.add("quality", formatted("mean %.1f, as recorded for the valid solutions", *audit.quality_mean));
  if (audit.whole) table.add_list("metrics", items_of(audit.whole->metrics));
  table.add_list("evidence", items_of(audit.evidence));
  add_solver_row(table, job);
  if (job.seed) table.add("seed", job.seed->hex());
  if (audit.root) table.add("root", audit.root->hex());
  if (audit.signer) table.add("signed by", *audit.signer);
  return concat(audit.passed() ? "PASSED  " : "FAILED  ", job_title(job), ": ", audit_outcome(job, audit), '\n',
                table.text());
}

Facts audit_facts(const receipts::Job& job, const receipts::Audit& audit) {
  Facts facts = runs::facts_of(job);
  facts.push_back({"valid", audit.passed()});
  if (!audit.passed()) facts.push_back({"reason", audit.faults.front()});
  facts.push_back({"faults", audit.faults});
  for (const auto& [name, count] : {std::pair{"fault_count", audit.fault_count},
                                    {"finished", audit.units},
                                    {"verified", audit.verified},
                                    {"replayed", audit.replayed},
                                    {"hash_only", audit.hash_only},
                                    {"failed", audit.failed},
                                    {"not_sampled", audit.not_sampled}})
    facts.push_back({name, static_cast<std::int64_t>(count)});
  if (audit.passed() && audit.quality_mean) facts.push_back({"quality_mean", *audit.quality_mean});
  if (audit.detection) {
    facts.push_back({"detection_probability", audit.detection->of_one});
    facts.push_back({"detection_probability_one_percent", audit.detection->of_hundredth});
  }
  if (audit.root) facts.push_back({"root", audit.root->hex()});
  if (audit.signer) facts.push_back({"public_key", *audit.signer});
  if (audit.whole) runs::add_group(facts, "metrics", audit.whole->metrics);
  runs::add_group(facts, "evidence", audit.evidence);
  facts.push_back({"checked", audit.checked});
  facts.push_back({"not_checked", audit.not_checked});
  return facts;
}

ExitStatus audit_run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) throw InputError{"name one run to audit: its folder, or an archive of it"};
  receipts::AuditOptions options = audit_options_of(arguments);
  std::optional<receipts::Receipt> receipt;
  try {
    receipt.emplace(arguments.operands().front());
  } catch (const FormatError& error) {
    print_report(arguments, std::nullopt, concat("FAILED  ", error.what(), '\n'),
                 facts_json({{"valid", false}, {"reason", std::string{error.what()}}}));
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
