#include <cmath>

#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/table.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"
#include "runs/compare/export.hpp"
#include "runs/compare/runs.hpp"
#include "runs/compare/wording.hpp"

namespace seedjudge::cli {
namespace {

double confidence_of(const Arguments& arguments) {
  if (!arguments.has("confidence")) return default_confidence;
  const std::string text = *arguments.value("confidence");
  if (const auto number = Decimal::parse(text.ends_with('%') ? text.substr(0, text.size() - 1) : text)) {
    const double whole = text.ends_with('%') || number->times(1) > 0 ? 100 : 1;
    const double share = static_cast<double>(number->digits) / (std::pow(10.0, number->places) * whole);
    if (share >= 0.5 && share <= 0.999999) return share;
  }
  throw InputError{
      ErrorCode::out_of_range,
      formatted("--confidence is {}; it must be from 0.5 to 0.999999, or as much in percent", quote(text))};
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = scope_phrase(comparison) + '\n';
  for (TextTable table : {standings_table(comparison), pairings_table(comparison)}) {
    table.rows.insert(table.rows.begin(), table.headings);
    text += formatted("\n{}", in_columns(table.rows, table.text_columns));
    for (const std::string& note : table.notes) text += formatted("  {}\n", note);
  }
  text += '\n';
  if (comparison.pairings.size() > 1) {
    for (const Pairing& pairing : comparison.pairings)
      text += formatted("  {}\n", pairing_sentence(comparison, pairing));
    text += '\n';
  }
  return formatted("{}{}\n", text, verdict_sentence(comparison));
}

ExitStatus compare(const Arguments& arguments) {
  const CompareJob job{.runs = {arguments.operands().begin(), arguments.operands().end()},
                       .confidence = confidence_of(arguments),
                       .html = output_of(arguments, "html"),
                       .csv = output_of(arguments, "csv")};
  const auto& printed = job.html && is_standard_output(*job.html) ? job.html : job.csv;
  Comparison comparison;
  with_resources(arguments, printed, [&](const Resources& resources) {
    comparison = compare_runs(job, resources.progress);
    for (const std::string& warning : comparison.warnings) resources.progress.warn(warning);
  });
  print_report(arguments, printed, comparison_text(comparison), comparison_json(comparison));
  return ExitStatus::done;
}

Command compare_command() {
  return {.name = "compare",
          .summary = "Say which of two or more runs is better, on the instances they share",
          .usage = "DIR DIR... [OPTION]...",
          .options = {{"html", "FILE", "also write one self-contained page with plots; - is standard output"},
                      {"csv", "FILE", "also write a row for each instance and run; - is standard output"},
                      {"confidence", "LEVEL", "of all the intervals together; by default 0.95"}},
          .run = compare,
          .plain_examples = {"runs/mine runs/best --html comparison.html", "runs/* --confidence 0.99 --json"}};
}

const CommandRegistration compare_registration{90, compare_command};

}  // namespace
}  // namespace seedjudge::cli
