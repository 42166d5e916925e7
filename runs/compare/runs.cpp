#include "runs/compare/runs.hpp"

#include <algorithm>

#include "arena/kept_files.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/store/format.hpp"
#include "runs/store/stored_run.hpp"
#include "runs/tig/results.hpp"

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

std::string track_of(const runs::Job& job) {
  std::string text = runs::text_of(job.track);
  for (const std::string& input : job.inputs) text += ", " + input;
  return text;
}

/// Two jobs with the same source have the same instance at each nonce.
std::string source_of(const runs::Job& job, std::size_t seed_digits) {
  std::string text = track_of(job);
  if (job.seed) text += ", seed " + job.seed->hex().substr(0, seed_digits);
  return formatted("{}, generator {}", text, job.generator_version);
}

std::string instances_phrase(const runs::Job& job) {
  constexpr std::size_t seed_digits = 12;
  if (job.kind == runs::JobKind::sharded) return formatted("{}, in {} shards", source_of(job, seed_digits), job.count);
  return formatted("{}, nonces {}", source_of(job, seed_digits), job.units_text());
}

std::string fault_of(const Verdict& verdict) {
  if (verdict.valid()) return "";
  return verdict.rejection->code.empty() ? "invalid" : verdict.rejection->code;
}

InstanceResult instance_result(const runs::Record& record, std::uint64_t nonce, Seconds seconds) {
  const Verdict& verdict = record.judgement.verdict;
  return {record.instance_hash, nonce, fault_of(verdict), verdict.quality.value_or(0), seconds};
}

void note_machine(ComparedRun& entrant, const Facts& machine) {
  for (const Fact& fact : machine)
    if (const auto* model = std::get_if<std::string>(&fact.value);
        model != nullptr && (fact.name == "cpu" || fact.name == "gpu"))
      (fact.name == "cpu" ? entrant.processors : entrant.gpus).insert(printable(*model));
}

Scoring scoring_of(const runs::Job& job) {
  if (!job.folder_scoring) find_challenge(job.challenge);  // It refuses a challenge that this program lacks.
  return job.scoring().value();
}

ComparedRun entrant_of(const StoredRun& run, std::string name) {
  const runs::Job& job = run.job();
  ComparedRun entrant{.name = std::move(name),
                      .solver = printable(job.solver),
                      .settings = job.settings,
                      .tracks = {{track_of(job), scoring_of(job).worst}},
                      .external = job.external,
                      .instances = printable(instances_phrase(job)),
                      .time_limit = job.time_limit,
                      .sealed = run.manifest().has_value()};
  const bool sharded = job.kind == runs::JobKind::sharded;
  Seconds total{};
  run.for_each([&](const runs::Record& record) {
    note_machine(entrant, record.machine);
    entrant.proved &= record.judgement.verdict.proved();
    total += record.timings.of("solve");
    // A contest that samples knows no instance for the nonces it passed over.
    if (!sharded && record.instance_hash != Digest{})
      entrant.results.push_back(instance_result(record, record.unit, record.timings.of("solve")));
  });
  if (sharded) {
    if (!run.manifest() || !run.manifest()->whole)
      throw InputError{
          ErrorCode::run_incomplete,
          formatted("{} is one instance in shards, and has no result until they are all merged", entrant.name)};
    entrant.proved = run.manifest()->whole->judgement.verdict.proved();
    entrant.results.push_back(instance_result(*run.manifest()->whole, job.nonce.value_or(0), total));
  }
  return entrant;
}

/// One path that is compared.
struct Source {
  std::string challenge;
  Scoring scoring;
  ComparedRun entrant;
  /// Sources that agree in this have the same instance at each nonce. It is empty for a long job.
  std::string series;
  std::function<bool(std::uint64_t nonce)> was_asked_for;
};

Source read_run(const Path& path, std::string name) {
  const StoredRun run{path};
  run.require_intact();
  const runs::Job& job = run.job();
  return {job.challenge, scoring_of(job), entrant_of(run, std::move(name)),
          job.kind == runs::JobKind::batch ? source_of(job, SIZE_MAX) : "",
          [job](std::uint64_t nonce) { return job.has_unit(nonce); }};
}

Source read_tig_folder(const Path& path, std::string name, const Resources& resources) {
  const tig::FolderResults found = tig::verify_outputs(path, resources);
  if (found.nonces.empty())
    throw InputError{ErrorCode::run_incomplete, formatted("{} has no outputs yet", path.native())};
  const std::uint64_t first = found.nonces.front().nonce;
  const std::uint64_t last = found.nonces.back().nonce;
  const std::string track = runs::text_of(found.track);
  ComparedRun entrant{.name = std::move(name),
                      .solver = printable(found.solver),
                      .settings = found.settings,
                      .tracks = {{track, find_challenge(found.challenge).info().worst_seeded_quality}},
                      .instances = formatted("{}, {}nonces {}..{} of a TIG benchmark", track,
                                             found.nonces.size() - 1 < last - first ? "some of the " : "", first, last),
                      .time_limit = found.time_limit,
                      .sealed = false,
                      .verified = true,
                      .timed = false};
  for (const auto& [nonce, instance_hash, verdict] : found.nonces)
    entrant.results.push_back({instance_hash, nonce, fault_of(verdict), verdict.quality.value_or(0)});
  // The folder does not say which nonces were asked for, but one that is missing between two others was.
  return {found.challenge, Scoring{}, std::move(entrant), found.benchmark,
          [=](std::uint64_t nonce) { return first < nonce && nonce < last; }};
}

/// It goes by the results, so that a nonce is not shed by recording it as not sampled, or as another instance.
std::size_t pending_of(const Source& source, std::span<const Source> all) {
  const std::vector<InstanceResult>& own = source.entrant.results;
  std::set<std::uint64_t> pending;
  for (const Source& other : all) {
    if (source.series.empty() || other.series != source.series) continue;
    for (const InstanceResult& result : other.entrant.results) {
      const auto twin = std::ranges::lower_bound(own, result.nonce, {}, &InstanceResult::nonce);
      if (twin == own.end() || twin->nonce != result.nonce) {
        if (source.was_asked_for(result.nonce)) pending.insert(result.nonce);
      } else if (twin->instance != result.instance) {
        throw InputError{ErrorCode::results_disagree,
                         formatted("{} and {} disagree on the instance of nonce {}; audit shows which is false",
                                   source.entrant.name, other.entrant.name, result.nonce)};
      }
    }
  }
  return pending.size();
}

}  // namespace

std::vector<Path> with_sweeps_expanded(std::span<const Path> paths) {
  std::vector<Path> expanded;
  for (const Path& path : paths) {
    std::set<Path> within;
    if (std::error_code no_folder; !exists(path / runs::job_file, no_folder))
      for (const Path& entry : std::filesystem::directory_iterator{path, no_folder})
        if (is_stored_run(entry)) within.insert(entry);
    if (within.empty()) within.insert(path);
    expanded.insert(expanded.end(), within.begin(), within.end());
  }
  return expanded;
}

ComparedRuns read_entrants(std::span<const Path> named, const Resources& resources) {
  const std::vector<Path> paths = with_sweeps_expanded(named);
  check_entrant_count(paths.size());
  const std::vector<std::string> names = names_of(paths);
  std::vector<Source> sources;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    resources.progress.update("reading", static_cast<double>(i) / static_cast<double>(paths.size()));
    sources.push_back(tig::holds_outputs(paths[i]) ? read_tig_folder(paths[i], names[i], resources)
                                                   : read_run(paths[i], names[i]));
    if (sources.back().challenge != sources.front().challenge)
      throw InputError{
          ErrorCode::wrong_instance,
          formatted("the runs share no instance: {} is of the challenge '{}' and {} of '{}'", names.front(),
                    printable(sources.front().challenge), names[i], printable(sources.back().challenge))};
    if (const auto& [ranking, better, worst] = sources.back().scoring;
        ranking != sources.front().scoring.ranking || better != sources.front().scoring.better)
      throw InputError{ErrorCode::results_disagree,
                       formatted("{} and {} disagree on how their challenge ranks; audit shows which is false",
                                 names.front(), names[i])};
  }
  for (Source& source : sources) source.entrant.pending = pending_of(source, sources);
  std::vector<ComparedRun> entrants;
  entrants.reserve(sources.size());
  for (Source& source : sources) entrants.push_back(std::move(source.entrant));
  return {printable(challenge_name_in(sources.front().challenge)), sources.front().scoring,
          spanning_tracks(std::move(entrants))};
}

Comparison compare_runs(std::span<const Path> paths, double confidence, const Resources& resources) {
  auto [challenge, scoring, entrants] = read_entrants(paths, resources);
  return compare_entrants(std::move(challenge), scoring.ranking, std::move(entrants), confidence, scoring.better);
}

}  // namespace seedjudge
