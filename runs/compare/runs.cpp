#include "runs/compare/runs.hpp"

#include <algorithm>

#include "arena/output_guard.hpp"
#include "challenges/registry.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/compare/export.hpp"
#include "runs/compare/page.hpp"
#include "runs/store/stored_run.hpp"

namespace seedjudge {
namespace {

using Path = std::filesystem::path;
using runs::StoredRun;

Path resolved(const Path& path) {
  std::error_code ignored;
  const Path whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  return whole.has_filename() ? whole : whole.parent_path();
}

/// A run goes by the last part of its path, unless another has the same.
std::vector<std::string> names_of(std::span<const Path> paths) {
  std::vector<std::string> short_names;
  for (const Path& path : paths) short_names.push_back(resolved(path).filename());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    std::string name =
        printable(std::ranges::count(short_names, short_names[i]) == 1 ? short_names[i] : paths[i].native());
    if (std::ranges::count(names, name) > 0) name += formatted(" ({})", i + 1);
    names.push_back(std::move(name));
  }
  return names;
}

/// Two jobs with the same source have the same instance at each nonce.
std::string source_of(const runs::Job& job, std::size_t seed_digits) {
  std::string text = runs::text_of(job.track);
  for (const std::string& input : job.inputs) text += ", " + input;
  if (job.seed) text += ", seed " + job.seed->hex().substr(0, seed_digits);
  return formatted("{}, generator {}", text, job.generator_version);
}

std::string instances_phrase(const runs::Job& job) {
  constexpr std::size_t seed_digits = 12;
  if (job.kind == runs::JobKind::sharded) return formatted("{}, in {} shards", source_of(job, seed_digits), job.count);
  return formatted("{}, nonces {}..{}", source_of(job, seed_digits), job.first, job.first + job.count - 1);
}

InstanceResult instance_result(const runs::Record& record, std::uint64_t nonce, Seconds seconds) {
  const Verdict& verdict = record.judgement.verdict;
  const std::string fault = verdict.valid()                   ? ""
                            : verdict.rejection->code.empty() ? "invalid"
                                                              : verdict.rejection->code;
  return {record.instance_hash, nonce, fault, verdict.quality.value_or(0), seconds};
}

void note_machine(Entrant& entrant, const Facts& machine) {
  for (const Fact& fact : machine)
    if (const auto* model = std::get_if<std::string>(&fact.value);
        model != nullptr && (fact.name == "cpu" || fact.name == "gpu"))
      (fact.name == "cpu" ? entrant.processors : entrant.gpus).insert(printable(*model));
}

Entrant entrant_of(const StoredRun& receipt, std::string name) {
  const runs::Job& job = receipt.job();
  Entrant entrant{.name = std::move(name),
                  .solver = printable(trim(formatted("{} {}", job.solver, runs::text_of(job.settings)))),
                  .external = job.external,
                  .instances = printable(instances_phrase(job)),
                  .time_limit = job.time_limit,
                  .sealed = receipt.seal().has_value()};
  const bool sharded = job.kind == runs::JobKind::sharded;
  Seconds total{};
  receipt.for_each([&](const runs::Record& record) {
    note_machine(entrant, record.machine);
    entrant.proved &= record.judgement.verdict.proved();
    total += record.timings.of("solve");
    // A contest that samples knows no instance for the nonces it passed over.
    if (!sharded && record.instance_hash != Digest{})
      entrant.results.push_back(instance_result(record, record.unit, record.timings.of("solve")));
  });
  if (sharded) {
    if (!receipt.seal() || !receipt.seal()->whole)
      throw InputError{
          ErrorCode::run_incomplete,
          formatted("{} is one instance in shards, and has no result until they are all merged", entrant.name)};
    entrant.proved = receipt.seal()->whole->judgement.verdict.proved();
    entrant.results.push_back(instance_result(*receipt.seal()->whole, job.nonce.value_or(0), total));
  }
  return entrant;
}

/// It goes by the results, so that a nonce is not shed by recording it as not sampled, or as another instance.
std::size_t pending_of(std::size_t who, std::span<const StoredRun> runs, std::span<const Entrant> entrants) {
  const runs::Job& job = runs[who].job();
  const std::vector<InstanceResult>& own = entrants[who].results;
  std::set<std::uint64_t> pending;
  for (std::size_t other = 0; other < runs.size(); ++other) {
    const runs::Job& theirs = runs[other].job();
    if (job.kind != runs::JobKind::batch || theirs.kind != job.kind ||
        source_of(theirs, SIZE_MAX) != source_of(job, SIZE_MAX))
      continue;
    for (const InstanceResult& result : entrants[other].results) {
      const auto twin = std::ranges::lower_bound(own, result.nonce, {}, &InstanceResult::nonce);
      if (twin == own.end() || twin->nonce != result.nonce) {
        if (job.has_unit(result.nonce)) pending.insert(result.nonce);
      } else if (twin->instance != result.instance) {
        throw InputError{ErrorCode::results_disagree,
                         formatted("{} and {} disagree on the instance of nonce {}; audit shows which is false",
                                   entrants[who].name, entrants[other].name, result.nonce)};
      }
    }
  }
  return pending.size();
}

}  // namespace

Comparison compare_runs(const CompareJob& job, Progress& progress) {
  check_entrant_count(job.runs.size());
  for (const auto& output : {job.html, job.csv}) check_files({}, output);
  const std::vector<std::string> names = names_of(job.runs);
  std::vector<StoredRun> runs;
  std::vector<Entrant> entrants;
  runs.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    progress.update("reading", static_cast<double>(i) / static_cast<double>(names.size()));
    const StoredRun& run = runs.emplace_back(job.runs[i]);
    run.require_intact();
    if (run.job().challenge != runs.front().job().challenge)
      throw InputError{ErrorCode::wrong_instance,
                       formatted("the runs share no instance: {} is of the challenge {} and {} of {}", names.front(),
                                 quote(runs.front().job().challenge), names[i], quote(run.job().challenge))};
    entrants.push_back(entrant_of(run, names[i]));
  }
  for (std::size_t i = 0; i < runs.size(); ++i) entrants[i].pending = pending_of(i, runs, entrants);

  const AnyChallenge& challenge = find_challenge(runs.front().job().challenge);
  Comparison comparison =
      compare_entrants(std::string{challenge.name()}, challenge.info().ranking, std::move(entrants), job.confidence);
  if (job.html) write_file(*job.html, comparison_page(comparison));
  if (job.csv) {
    OutputFile file{*job.csv};
    write_comparison_csv(comparison, file);
    file.commit();
  }
  return comparison;
}

}  // namespace seedjudge
