#include "arena/instance_source.hpp"

#include <algorithm>

#include "arena/job_files.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

bool lists(std::span<const SettingSpec> specs, const std::string& key) {
  return std::ranges::find(specs, key, &SettingSpec::key) != specs.end();
}

Settings completed_track(const Settings& track, const ChallengeInfo& info, bool generated) {
  const auto& own_keys = generated ? info.seeded_keys : info.input_keys;
  const auto& other_keys = generated ? info.input_keys : info.seeded_keys;
  for (const auto& [key, value] : track.values())
    if (!lists(own_keys, key) && lists(other_keys, key))
      throw InputError{
          formatted("the track key {}{} with --input", quote(key), generated ? " goes only" : " does not go")};
  return track.completed(own_keys, "track key");
}

}  // namespace

InstanceSource::InstanceSource(InstanceRequest request) : request_{std::move(request)} {
  request_.track = completed_track(request_.track, request_.challenge.info(), is_generated());
  if (is_generated()) request_.challenge.check_track(request_.track, instance_seed());
}

std::vector<std::filesystem::path> InstanceSource::files() const {
  const ChallengeInfo& info = request_.challenge.info();
  auto files = files_named_in(request_.track, is_generated() ? info.seeded_keys : info.input_keys);
  files.insert(files.begin(), request_.inputs.begin(), request_.inputs.end());
  return files;
}

Seed InstanceSource::solver_seed() const {
  return with_nonce(request_.seed.value_or(Seed::from_text("0"))).for_solver();
}

InstanceSource InstanceSource::later(std::uint64_t steps) const {
  InstanceSource source = *this;
  if (steps > 0) source.request_.nonce = request_.nonce.value_or(0) + steps;
  return source;
}

AnyInstance InstanceSource::make(const Context& context) const {
  context.progress.update(is_generated() ? "generating" : "reading", 0);
  return is_generated() ? request_.challenge.generate(request_.track, instance_seed(), context)
                        : request_.challenge.load(request_.track, request_.inputs, context);
}

Seed InstanceSource::with_nonce(const Seed& seed) const {
  return request_.nonce ? seed.with_nonce(*request_.nonce) : seed;
}

std::optional<Seed> InstanceSource::instance_seed() const {
  if (!request_.seed) return std::nullopt;
  return with_nonce(*request_.seed);
}

}  // namespace seedjudge
