#include "arena/instance_source.hpp"

#include <algorithm>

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
      throw InputError{ErrorCode::conflicting_options, formatted("the track key {}{} with --input", quote(key),
                                                                 generated ? " goes only" : " does not go")};
  return track.completed(own_keys, "track key");
}

}  // namespace

InstanceSource::InstanceSource(InstanceRequest request) : request_{std::move(request)} {
  if (request_.in_memory) return;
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

double InstanceSource::input_bytes() const {
  double bytes = 0;
  for (const std::filesystem::path& file : request_.inputs) {
    std::error_code error;
    if (const auto size = std::filesystem::file_size(file, error); !error) bytes += static_cast<double>(size);
  }
  return bytes;
}

InstanceSource InstanceSource::at(const std::optional<Seed>& seed, std::optional<std::uint64_t> nonce) const {
  InstanceSource source = *this;
  if (seed) source.request_.seed = seed;
  if (nonce) source.request_.nonce = nonce;
  return source;
}

AnyInstance InstanceSource::make(const Context& context) const {
  if (request_.in_memory) return *request_.in_memory;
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

std::vector<std::filesystem::path> files_named_in(const Settings& settings, std::span<const SettingSpec> specs) {
  std::vector<std::filesystem::path> files;
  for (const SettingSpec& spec : specs)
    if (spec.names_file && settings.has(spec.key)) files.emplace_back(settings.text(spec.key));
  return files;
}

}  // namespace seedjudge
