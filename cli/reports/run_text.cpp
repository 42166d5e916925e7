#include "cli/reports/run_text.hpp"

#include "cli/reports/report_text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::cli {
namespace {

void add_spread_row(Table& table, std::string label, const std::optional<runs::Spread>& spread, const char* format) {
  if (!spread) return;
  table.add_list(std::move(label), {"mean " + formatted(fmt::runtime(format), spread->mean),
                                    "median " + formatted(fmt::runtime(format), spread->median),
                                    formatted("from {} to {}", formatted(fmt::runtime(format), spread->least),
                                              formatted(fmt::runtime(format), spread->most))});
}

std::string summary_headline(const runs::RunSummary& summary) {
  const std::string title = job_title(summary.job);
  if (summary.failed() > 0)
    return formatted("FAILED  {}: {} of {} not valid", title, summary.failed(), summary.finished);
  if (summary.rejected())
    return formatted("REJECTED  {}: {}", title, summary.seal->whole->judgement.verdict.rejection->message);
  if (!summary.seal) return formatted("PARTLY DONE  {}: {} of {} finished", title, summary.finished, summary.job.count);
  return formatted("{}{}{}", summary.sampled > 0 ? "SAMPLED  " : "VALID  ", title,
                   summary.quality ? formatted(", mean quality {:.1f}", summary.quality->mean) : "");
}

void add_effort_row(Table& table, const runs::RunSummary& summary) {
  const auto& [cuts, ran, wall, solver_busy] = *summary.effort;
  std::string share;
  for (const auto [index, count] : cuts)
    if (count > 1) share.insert(0, formatted("{}/{}{}", index, count, share.empty() ? "" : " of "));
  if (!share.empty() && !summary.seal) table.add("share", share);
  if (ran == 0) return table.add("this call", "found nothing left to do");
  std::vector<std::string> items{formatted("ran {} {}{} in {}", ran, summary.job.unit_noun(), ran == 1 ? "" : "s",
                                           formatted("{:.1f} s", wall.count()))};
  if (solver_busy) items.push_back(formatted("solver busy {:.0f}%", 100 * *solver_busy));
  table.add_list("this call", items);
}

}  // namespace

std::vector<std::string> printable_items(const Facts& facts) {
  std::vector<std::string> items = items_of(facts);
  for (std::string& item : items) item = printable(item);
  return items;
}

std::string job_title(const runs::Job& job) {
  std::string title = job.challenge;
  for (const std::string& input : job.inputs) title += ' ' + input;
  if (!job.track.values().empty()) title += ' ' + runs::text_of(job.track);
  title += job.kind == runs::JobKind::batch ? formatted(", nonces {}..{}", job.first, job.first + (job.count - 1))
                                            : formatted(", {}{}", job.count, job.count == 1 ? " shard" : " shards");
  return printable(title);
}

void add_solver_row(Table& table, const runs::Job& job) {
  std::vector<std::string> items{printable(job.solver)};
  for (const auto& [key, value] : job.settings.values()) items.push_back(printable(formatted("{}={}", key, value)));
  if (job.time_limit) items.push_back(formatted("time limit {:g} s", job.time_limit->count()));
  table.add_list("solver", items);
}

std::string summary_text(const runs::RunSummary& summary) {
  Table table;
  std::vector<std::string> failures;
  for (const auto& [code, count] : summary.failures) failures.push_back(formatted("{} {}", printable(code), count));
  table.add_list("failures", failures);
  if (!failures.empty()) table.add("the first", printable(summary.first_failure));
  if (summary.sampled > 0) table.add("not proved", "only a sample was recounted; audit recounts all");
  if (!summary.missing.empty()) table.add("still to do", summary.missing);
  if (summary.seal && summary.seal->whole)
    table.add_list("metrics", printable_items(summary.seal->whole->judgement.verdict.metrics));
  add_spread_row(table, "quality", summary.quality, "{:.0f}");
  add_spread_row(table, "solve seconds", summary.solve_seconds, "{:.3g}");
  add_solver_row(table, summary.job);
  if (summary.time_limited > 0)
    table.add("time limit", formatted("shaped {} results, so another run may give another root", summary.time_limited));
  table.add_list("machine", printable_items(summary.machine));
  if (summary.effort) add_effort_row(table, summary);
  if (summary.hash_only > 0) table.add("only hashes", formatted("of {} solutions are kept", summary.hash_only));
  table.add_list("run", {summary.path.string()});
  if (summary.seal) table.add("root", summary.seal->root.hex());
  if (summary.seal && summary.seal->signature) table.add("signed by", printable(summary.seal->signature->public_key));
  return formatted("{}\n{}", printable(summary_headline(summary)), table.text());
}

}  // namespace seedjudge::cli
