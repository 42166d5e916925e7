#include "runs/summary.hpp"

#include <algorithm>

#include "common/report/facts.hpp"
#include "common/report/statistics.hpp"
#include "common/text/format.hpp"

namespace seedjudge::runs {
namespace {

std::optional<Spread> spread_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return Spread{statistics::mean(values), statistics::median(values), std::ranges::min(values),
                std::ranges::max(values)};
}

void add_spread(Facts& facts, const std::string& name, const std::optional<Spread>& spread) {
  if (!spread) return;
  facts.push_back({name + "_mean", spread->mean});
  facts.push_back({name + "_median", spread->median});
  facts.push_back({name + "_min", spread->least});
  facts.push_back({name + "_max", spread->most});
}

}  // namespace

std::uint64_t RunSummary::failed() const {
  std::uint64_t sum = 0;
  for (const auto& [code, count] : failures) sum += count;
  return sum;
}

RunSummary summarise(const StoredRun& receipt) {
  RunSummary summary{.path = receipt.path(), .job = receipt.job(), .seal = receipt.seal(), .finished = receipt.size()};
  if (!receipt.complete()) summary.missing = receipt.missing();
  std::vector<double> qualities;
  std::vector<double> times;
  receipt.for_each([&](const Record& record) {
    const Verdict& verdict = record.judgement.verdict;
    times.push_back(record.timings.of("solve").count());
    if (verdict.quality) qualities.push_back(static_cast<double>(*verdict.quality));
    if (!verdict.proved()) ++summary.sampled;
    if (record.time_limited) ++summary.time_limited;
    if (record.valid() && !record.stored) ++summary.hash_only;
    if (times.size() == receipt.size()) summary.machine = record.machine;
    if (record.valid()) return;
    if (summary.failures.empty())
      summary.first_failure = formatted("{} {}: {}", summary.job.unit_noun(), record.unit, verdict.rejection->message);
    ++summary.failures[verdict.rejection->code];
  });
  if (summary.seal && summary.seal->whole && !summary.seal->whole->judgement.verdict.proved()) ++summary.sampled;
  summary.quality = spread_of(qualities);
  summary.solve_seconds = spread_of(times);
  return summary;
}

void add_group(Facts& facts, std::string_view name, const Facts& group) {
  for (const Fact& fact : group) facts.push_back({formatted("{}.{}", name, fact.name), fact.value});
}

Facts facts_of(const Job& job) {
  Facts facts{{"challenge", job.challenge}, {"track", text_of(job.track)}};
  if (job.seed) facts.push_back({"seed", job.seed->hex()});
  facts.push_back({"solver", job.solver});
  for (const auto& [key, value] : job.settings.values()) facts.push_back({"settings." + key, value});
  facts.push_back({"unit", job.unit_noun()});
  facts.push_back({"first", formatted("{}", job.first)});
  facts.push_back(count_fact("count", job.count));
  return facts;
}

Facts manifest_facts(const RunSummary& summary) {
  Facts facts{
      {"run", summary.path.string()}, {"complete", summary.missing.empty()}, count_fact("finished", summary.finished)};
  if (summary.effort) facts.push_back(count_fact("ran", summary.effort->ran));
  if (summary.seal) facts.push_back({"root", summary.seal->root.hex()});
  if (summary.seal && summary.seal->signature) facts.push_back({"public_key", summary.seal->signature->public_key});
  return facts;
}

Facts facts_of(const RunSummary& summary) {
  Facts facts = facts_of(summary.job);
  std::ranges::move(manifest_facts(summary), std::back_inserter(facts));
  if (!summary.missing.empty()) facts.push_back({"missing", summary.missing});
  const Record* whole = summary.seal && summary.seal->whole ? &*summary.seal->whole : nullptr;
  // Shards have no verdict until they are merged.
  if (summary.job.kind == JobKind::batch || whole != nullptr) {
    facts.push_back({"valid", !summary.rejected()});
    facts.push_back({"proved", summary.sampled == 0});
  }
  if (whole != nullptr) {
    facts.push_back({"instance_hash", whole->instance_hash.hex()});
    if (whole->judgement.solution_hash) facts.push_back({"solution_hash", whole->judgement.solution_hash->hex()});
    if (!whole->valid()) facts.push_back({"reason", whole->judgement.verdict.rejection->message});
    add_group(facts, "metrics", whole->judgement.verdict.metrics);
    add_group(facts, "evidence", whole->judgement.verdict.evidence);
  }
  add_group(facts, "machine", summary.machine);
  if (!summary.failures.empty()) facts.push_back({"reason", summary.first_failure});
  facts.push_back(count_fact("failed", summary.failed()));
  for (const auto& [code, count] : summary.failures) facts.push_back(count_fact("failures." + code, count));
  facts.push_back(count_fact("time_limited", summary.time_limited));
  facts.push_back(count_fact("hash_only", summary.hash_only));
  add_spread(facts, "quality", summary.quality);
  add_spread(facts, "solve_seconds", summary.solve_seconds);
  if (summary.effort) facts.push_back({"wall_seconds", summary.effort->wall.count()});
  if (summary.effort && summary.effort->solver_busy) facts.push_back({"solver_busy", *summary.effort->solver_busy});
  return facts;
}

}  // namespace seedjudge::runs
