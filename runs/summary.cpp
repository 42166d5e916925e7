#include "runs/summary.hpp"

#include <algorithm>
#include <cmath>

#include "arena/reports.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "runs/score.hpp"
#include "runs/swamped_score.hpp"

namespace seedjudge::runs {
namespace {

using report::Fields;
using report::unless_empty;
using report::when;
using statistics::Spread;

void add_to(Score& score, const Record& record, Seconds time) {
  if (record.valid())
    score.add_valid(record.judgement.verdict.quality.value_or(0), time);
  else
    score.add_failure();
}

Fields spread_fields(const std::string& key, const char* label, const std::optional<Spread>& spread,
                     report::Format format) {
  if (!spread) return {};
  return {{key + "_mean", spread->mean},
          {key + "_median", spread->median},
          {key + "_min", spread->least},
          {key + "_max", spread->most},
          {"",
           formatted("mean {}, median {}, from {} to {}", format(spread->mean), format(spread->median),
                     format(spread->least), format(spread->most)),
           label}};
}

/// The whole part in full, as far as a double has it, and decimals up to six significant digits.
std::string quality_figure(double quality) {
  if (std::abs(quality) >= 0x1p53) return formatted("{:.15g}", quality);
  return std::abs(quality) < 1e5 ? formatted("{:.6g}", quality) : formatted("{:.0f}", quality);
}

std::string summary_headline(const RunSummary& summary) {
  const std::string title = title_of(summary.job);
  const bool is_swamped = summary.score && summary.rejected() && failure_swamps_score(summary.job.scoring().value());
  const std::string score = summary.score && !is_swamped ? ", score " + pages::figure(*summary.score) : "";
  if (summary.failed() > 0)
    return formatted("FAILED  {}: {} of {} not valid{}", title, summary.failed(), summary.finished, score);
  if (summary.rejected())
    return formatted("REJECTED  {}: {}", title, summary.manifest->whole->judgement.verdict.rejection->message);
  if (!summary.manifest)
    return formatted("PARTLY DONE  {}: {} of {} finished", title, summary.finished, summary.job.count);
  return formatted("{}  {}{}", summary.sampled > 0 ? "SAMPLED" : "VALID", title, score);
}

Fields effort_fields(const RunSummary& summary) {
  const auto& [slices, ran, wall, solver_busy] = *summary.effort;
  std::string slice;
  for (const auto [index, count] : slices)
    if (count > 1) slice.insert(0, formatted("{}/{}{}", index, count, slice.empty() ? "" : " of "));
  std::string work =
      formatted("ran {} {}{} in {:.1f} s", ran, summary.job.unit_noun(), ran == 1 ? "" : "s", wall.count());
  if (solver_busy) work += formatted(", solver busy {:.0f}%", 100 * *solver_busy);
  return {{"", when(!summary.manifest, slice), "slice"},
          {"", ran > 0 ? work : "found nothing left to do", "this call"},
          {"wall_seconds", wall},
          {"solver_busy", solver_busy}};
}

Fields whole_fields(const Record& whole) {
  const Verdict& verdict = whole.judgement.verdict;
  return {{"instance_hash", whole.instance_hash.hex()},
          {"solution_hash", report::hex_of(whole.judgement.solution_hash)},
          {"reason", verdict.valid() ? report::Value() : verdict.rejection->message},
          {"metrics", unless_empty(verdict.metrics), "metrics"},
          {"evidence", unless_empty(verdict.evidence)}};
}

}  // namespace

std::uint64_t RunSummary::failed() const {
  std::uint64_t sum = 0;
  for (const auto& [code, count] : failures) sum += count;
  return sum;
}

RunSummary summarise(const StoredRun& run) {
  RunSummary summary{.path = run.path(), .job = run.job(), .manifest = run.manifest(), .finished = run.size()};
  if (!run.complete()) summary.missing = run.missing();
  // Without all of its instances a run has no score, or it could gain by leaving out the hard ones.
  std::optional<Score> score{run.complete() ? run.job().scoring() : std::nullopt};
  std::vector<double> qualities;
  std::vector<double> times;
  run.for_each([&](const Record& record) {
    const Verdict& verdict = record.judgement.verdict;
    times.push_back(record.timings.of("solve").count());
    if (record.outcome == not_sampled) score.reset();
    if (score && run.job().kind == JobKind::batch) add_to(*score, record, record.timings.of("solve"));
    if (verdict.quality) qualities.push_back(verdict.quality->number());
    if (!verdict.proved()) ++summary.sampled;
    if (record.time_limited) ++summary.time_limited;
    if (record.valid() && !record.stored) ++summary.hash_only;
    if (times.size() == run.size()) summary.machine = record.machine;
    if (record.valid()) return;
    if (summary.failures.empty())
      summary.first_failure = formatted("{} {}: {}", summary.job.unit_noun(), record.unit, verdict.rejection->message);
    ++summary.failures[verdict.rejection->code];
  });
  if (!qualities.empty()) summary.quality = Spread::of(qualities);
  if (!times.empty()) summary.solve_seconds = Spread::of(times);
  if (summary.manifest && summary.manifest->whole) {
    const Record& whole = *summary.manifest->whole;
    if (!whole.judgement.verdict.proved()) ++summary.sampled;
    if (score) add_to(*score, whole, Seconds{summary.solve_seconds->mean * static_cast<double>(run.size())});
  }
  if (score && score->instances() > 0) summary.score = score->value();
  return summary;
}

std::string title_of(const Job& job) {
  std::string title = challenge_name_in(job.challenge);
  for (const std::string& input : job.inputs) title += ' ' + input;
  if (!job.track.values().empty()) title += ' ' + text_of(job.track);
  if (job.kind == JobKind::sharded) return formatted("{}, {}", title, pages::counted(job.count, "shard"));
  return formatted("{}, nonces {}", title, job.units_text());
}

report::Fields fields_of(const Job& job) {
  std::vector<std::string> solver = solver_items(job.solver, job.settings);
  if (job.time_limit) solver.push_back(formatted("time limit {:g} s", job.time_limit->count()));
  const bool less_is_better = job.scoring().value_or(Scoring{}).better == Better::less;
  return {{"challenge", challenge_name_in(job.challenge)},
          {"challenge_hash", unless_empty(challenge_hash_in(job.challenge)), "challenge hash"},
          {"better", when(less_is_better, name_of(Better::less)), "better"},
          {"track", text_of(job.track)},
          {"seed", report::hex_of(job.seed)},
          {"solver", job.solver},
          {"settings", unless_empty(job.settings)},
          {"", std::move(solver), "solver"},
          {"unit", job.unit_noun()},
          {"first", std::to_string(job.first)},
          {"count", job.count},
          {"nonces", when(job.kind == JobKind::batch, job.units_text())}};
}

Facts manifest_facts(const RunSummary& summary) {
  Facts facts{
      {"run", summary.path.string()}, {"complete", summary.missing.empty()}, count_fact("finished", summary.finished)};
  if (summary.effort) facts.push_back(count_fact("ran", summary.effort->ran));
  if (summary.manifest) facts.push_back({"root", summary.manifest->root.hex()});
  if (summary.manifest && summary.manifest->signature)
    facts.push_back({"public_key", summary.manifest->signature->public_key});
  return facts;
}

report::Document report_of(const RunSummary& summary) {
  const std::optional<Manifest>& manifest = summary.manifest;
  const bool has_whole = manifest && manifest->whole;
  // Shards have no verdict until they are merged.
  const bool has_verdict = summary.job.kind == JobKind::batch || has_whole;
  Fields failures;
  for (const auto& [code, count] : summary.failures) failures.push_back({code, count});

  report::Document document;
  document.show(report::Role::verdict, summary_headline(summary));
  document.add({{"score", summary.score},
                {"valid", when(has_verdict, !summary.rejected())},
                {"proved", when(has_verdict, summary.sampled == 0)},
                {"failed", summary.failed()},
                {"failures", unless_empty(failures), "failures"},
                {"reason", unless_empty(summary.first_failure), "the first"},
                {"", when(summary.sampled > 0, "only a sample was recounted; audit recounts all"), "not proved"},
                {"missing", unless_empty(summary.missing), "still to do"}});
  if (has_whole) document.add(whole_fields(*manifest->whole));
  document.add(spread_fields("quality", "quality", summary.quality, quality_figure));
  document.add(spread_fields("solve_seconds", "solve time", summary.solve_seconds, pages::duration_figure));
  document.add(fields_of(summary.job));
  if (summary.time_limited > 0)
    document.show("time limit",
                  formatted("shaped {} results, so another run may give another root", summary.time_limited));
  document.add({{"time_limited", summary.time_limited},
                {"hash_only", summary.hash_only},
                {"machine", unless_empty(summary.machine), "machine"}});
  if (summary.effort) document.add(effort_fields(summary));
  if (summary.hash_only > 0) document.show("only hashes", formatted("of {} solutions are kept", summary.hash_only));
  document.add(report::fields_of(manifest_facts(summary)));
  document.show("run", std::vector{summary.path.string()});
  if (manifest) document.show("root", manifest->root.hex());
  if (manifest && manifest->signature) document.show("signed by", manifest->signature->public_key);
  return document;
}

}  // namespace seedjudge::runs
