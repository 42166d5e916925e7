#include "cli/reports/report_text.hpp"

#include <array>
#include <cstdio>
#include <sstream>

#include "cli/reports/table.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

struct ValueText {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const { return formatted("{:.4g}", value); }
  std::string operator()(const std::string& value) const { return value; }
  std::string operator()(const std::vector<std::string>& values) const {
    std::string text;
    for (const std::string& value : values) text += text.empty() ? value : ' ' + value;
    return text;
  }
};

std::string headline(const Result& report) {
  std::string instance = formatted("{} {}", report.challenge, report.instance.track);
  if (!report.judgement) return instance;
  const Verdict& verdict = report.judgement->verdict;
  if (verdict.rejection) return formatted("REJECTED  {}: {}", instance, verdict.rejection->message);
  return formatted("{}{}{}", verdict.proved() ? "VALID  " : "SAMPLED  ", instance,
                   verdict.quality ? formatted(", quality {}", *verdict.quality) : "");
}

void add_solver_rows(Table& table, const SolverRun& run) {
  std::vector<std::string> items{run.command.value_or(run.name)};
  for (const auto& [key, value] : run.settings.values()) items.push_back(formatted("{}={}", key, value));
  table.add_list("solver", items);
  if (run.command && !run.sandboxed) table.add("sandbox", "none, so the solver was trusted");
  if (run.outcome != Outcome::answered) table.add("outcome", std::string{name_of(run.outcome)});
  table.add_list("solver's notes", items_of(run.claims()));
  if (run.time_limited) table.add("time limit", "shaped this result, so another run may give another");
}

}  // namespace

std::vector<std::string> items_of(const Facts& facts) {
  std::vector<std::string> items;
  for (const Fact& fact : facts) items.push_back(formatted("{} {}", fact.name, std::visit(ValueText{}, fact.value)));
  return items;
}

std::string tails_text(const std::string& stdout_tail, const std::string& stderr_tail) {
  std::string text;
  for (const auto& [stream, tail] : {std::pair{"output", stdout_tail}, std::pair{"error", stderr_tail}}) {
    if (trim(tail).empty()) continue;
    text += formatted("  the solver's standard {} ended:\n", stream);
    std::istringstream lines{tail};
    // The bar keeps a solver from passing its words off as the judge's.
    for (std::string line; std::getline(lines, line);) text += formatted("  | {}\n", line);
  }
  return text;
}

std::string report_text(const Result& report) {
  Table table;
  if (report.judgement) {
    if (!report.judgement->verdict.proved()) table.add("not proved", sample_remark);
    table.add_list("metrics", items_of(report.judgement->verdict.metrics));
    table.add_list("evidence", items_of(report.judgement->verdict.evidence));
  }
  if (report.solver) add_solver_rows(table, *report.solver);
  table.add_list("device", {std::string{name_of(report.device)}, formatted("threads {}", report.threads)});
  std::vector<std::string> times;
  for (const auto& [step, time] : report.timings.steps) times.push_back(step + formatted(" {:.3f}", time.count()));
  table.add_list("seconds", times);
  table.add_list("instance", items_of(report.instance.facts));
  table.add("instance hash", report.instance.hash.hex());
  if (report.judgement && report.judgement->solution_hash)
    table.add("solution hash", report.judgement->solution_hash->hex());
  if (report.written && *report.written != "-") table.add_list("written to", {report.written->string()});
  for (const Fact& fact : report.run) table.add(fact.name, std::visit(ValueText{}, fact.value));
  const bool went_wrong = report.solver && report.rejected();
  return formatted("{}\n{}{}", headline(report), table.text(),
                   went_wrong ? tails_text(report.solver->stdout_tail, report.solver->stderr_tail) : "");
}

}  // namespace seedjudge::cli
