#include "runs/audit/instances.hpp"

#include <algorithm>

#include "arena/challenge/open.hpp"
#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {

Instances::Instances(const StoredRun& stored_run, const Context& context)
    : job_{stored_run.job()}, challenge_{identified_challenge(job_.challenge)} {
  const ChallengeInfo& info = challenge_.info();
  if (job_.generator_version != info.generator_version)
    throw InputError{
        ErrorCode::unsupported_version,
        formatted("{} needs version {} of the generator of {}, and this program has version {}",
                  stored_run.path().native(), job_.generator_version, challenge_.name(), info.generator_version)};
  if (job_.folder_scoring && job_.folder_scoring != info.scoring())
    throw FormatError{ErrorCode::run_damaged,
                      formatted("{} does not rank its results as its challenge does", stored_run.path().native())};
  if (!job_.files.empty()) copies_.emplace();
  for (const KeptFile& file : job_.files)
    write_copy(path_of(file.name), [&](const ByteSink& sink) { stored_run.read_file(file, sink); });
  const auto& keys = job_.inputs.empty() ? info.seeded_keys : info.input_keys;
  InstanceRequest request{challenge_, located(job_.track, keys), job_.seed, job_.nonce};
  for (const std::string& name : job_.inputs) request.inputs.push_back(path_of(name));
  source_.emplace(request);
  if (job_.kind != JobKind::sharded && job_.inputs.empty()) return;
  try {
    only_ = make(std::nullopt, context);
  } catch (const FormatError&) {
    // The records' instance hash shows whether this is the reading that the run had.
    if (info.stored_reading.empty()) throw;
    request.track.add_missing(Settings::parse(info.stored_reading));
    source_.emplace(request);
    only_ = make(std::nullopt, context);
  }
}

Instances::Made Instances::of(std::uint64_t unit, const Context& context) const {
  return only_ ? *only_ : make(unit, context);
}

Settings Instances::located(const Settings& settings, std::span<const SettingSpec> specs) const {
  return with_files_renamed(settings, specs, [this](const std::string& name) { return path_of(name).string(); });
}

std::filesystem::path Instances::path_of(const std::string& name) const {
  if (std::ranges::find(job_.files, name, &KeptFile::name) == job_.files.end())
    throw FormatError{ErrorCode::run_damaged,
                      formatted("the job names the file {}, which is no part of the run", quote(name))};
  return copies_->path() / name;
}

Instances::Made Instances::make(std::optional<std::uint64_t> nonce, const Context& context) const {
  const AnyInstance instance = source_->at(std::nullopt, nonce).make(context);
  return {instance, challenge_.describe(instance, context)};
}

AnyInstance shard_of(const AnyChallenge& challenge, const AnyInstance& whole, Shard shard) {
  return shard.count == 1 ? whole : challenge.shard(whole, shard);
}

AnySolution load_solution(const StoredRun& stored_run, std::size_t position, const AnyChallenge& challenge,
                          const AnyInstance& instance, const Context& context) {
  const auto fault = [&](std::string_view cause) {
    return FormatError{ErrorCode::run_damaged, stored_run.damage_at(position, cause).message};
  };
  if (!stored_run.has_file(position)) throw fault("its solution is not stored");
  const MemoryFile file;
  stored_run.read_solution(position, [&](std::string_view piece) { file.append(piece); });
  try {
    AnySolution solution = challenge.read_solution(instance, file.path(), context);
    if (challenge.hash_solution(solution, context) == stored_run.record(position).judgement.solution_hash)
      return solution;
  } catch (const MalformedSolution& error) {
    std::string cause = error.what();
    if (cause.starts_with(file.path().native())) cause.replace(0, file.path().native().size(), "its file");
    throw fault(formatted("its solution is malformed: {}", cause));
  }
  throw fault("its solution is not the one whose hash is recorded");
}

AnySolution merge_shards(const StoredRun& run, const AnyChallenge& challenge, const AnyInstance& whole,
                         const Digest& instance_hash, const Context& context) {
  const std::size_t count = run.job().count;
  if (run.job().first != 0 || challenge.shard_work(whole).size() != count)
    throw FormatError{ErrorCode::run_damaged,
                      formatted("{} is not cut into the shards that its instance has", run.path().native())};
  std::vector<AnySolution> pieces;
  pieces.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    context.progress.update("merging", static_cast<double>(index) / static_cast<double>(count));
    if (run.record(index).instance_hash != instance_hash)
      throw FormatError{ErrorCode::run_damaged, run.damage_at(index, "it is a shard of another instance").message};
    const AnyInstance shard = shard_of(challenge, whole, {index, count});
    pieces.push_back(load_solution(run, index, challenge, shard, {context.threads}));
  }
  return count == 1 ? pieces.front() : challenge.merge(whole, pieces);
}

Whole judge_whole(const StoredRun& stored_run, const Judge& judge, const Digest& instance_hash) {
  Record record{.instance_hash = instance_hash};
  const AnySolution merged = record.timings.measure(
      "merge", [&] { return merge_shards(stored_run, judge.challenge, judge.instance, instance_hash, judge.context); });
  stored_run.for_each([&](const Record& piece) { record.time_limited |= piece.time_limited; });
  record.judgement = judge.judge(merged, record.timings);
  return {merged, std::move(record)};
}

}  // namespace seedjudge::runs
