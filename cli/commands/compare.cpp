#include <cmath>

#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"
#include "runs/compare/comparison_report.hpp"
#include "runs/compare/runs.hpp"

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

ExitStatus compare(const Arguments& arguments) {
  const std::vector<std::filesystem::path> runs{arguments.operands().begin(), arguments.operands().end()};
  const double confidence = confidence_of(arguments);
  const auto printed = check_report_files(arguments);
  Comparison comparison;
  with_resources(arguments, printed,
                 [&](const Resources& resources) { comparison = compare_runs(runs, confidence, resources); });
  const report::Document document = report_of(comparison);
  save_report(arguments, document);
  print_report(arguments, printed, document);
  return ExitStatus::done;
}

Command compare_command() {
  return {.name = "compare",
          .summary = "Rank two or more runs on the instances they share, and say whether one is better",
          .usage = "DIR... [OPTION]...",
          .options = {{"html", "FILE", "also write one self-contained page with plots; - is standard output"},
                      {"csv", "FILE", "also write a row for each instance and run; - is standard output"},
                      {"confidence", "LEVEL", "of all the intervals together; by default 0.95"}},
          .run = compare,
          .plain_examples = {"runs/mine runs/best --html comparison.html", "runs/sweep --confidence 0.99 --json"}};
}

const CommandRegistration compare_registration{90, compare_command};

}  // namespace
}  // namespace seedjudge::cli
