#include "runs/store/job.hpp"

#include <algorithm>

#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/store/field_hash.hpp"

namespace seedjudge::runs {
namespace {

std::vector<std::pair<std::string, Digest>> file_hashes(const Job& job) {
  std::vector<std::pair<std::string, Digest>> hashes;
  hashes.reserve(job.files.size());
  for (const KeptFile& file : job.files) hashes.emplace_back(file.name, file.hash);
  return hashes;
}

/// The job's properties, in the order in which differences are reported.
std::vector<std::pair<std::string, std::string>> traits_of(const Job& job) {
  const auto seed_text = [](const std::optional<Seed>& seed) { return seed ? seed->hex() : ""; };
  const auto number_text = [](std::optional<std::uint64_t> number) { return number ? formatted("{}", *number) : ""; };
  const auto is_fingerprint = [&](const std::string& key) {
    return job.external && (key == "program" || key == "shared" || key == "installed");
  };
  Settings fingerprints;
  Settings settings;
  for (const auto& [key, value] : job.settings.values())
    (is_fingerprint(key) ? fingerprints : settings).add(formatted("{}={}", key, value));
  std::string inputs;
  for (const std::string& name : job.inputs) inputs += inputs.empty() ? name : ' ' + name;
  return {{"challenge", job.challenge},
          {"kind", job.kind == JobKind::batch ? "a batch" : "one long instance"},
          {"generator version", formatted("{}", job.generator_version)},
          {"input", inputs},
          {"track", text_of(job.track)},
          {"seed", seed_text(job.seed)},
          {"nonce", number_text(job.nonce)},
          {"solver", job.solver},
          {"solver setting", text_of(settings)},
          {"fingerprint of the solver's files", text_of(fingerprints)},
          {"solver seed", seed_text(job.solver_seed)},
          {"time limit", job.time_limit ? std::to_string(job.time_limit->count()) : ""},
          {"memory limit", number_text(job.memory_limit)},
          {formatted("range of {}s", job.unit_noun()), job.units_text()}};
}

}  // namespace

void Job::set_challenge(const AnyChallenge& given) {
  challenge = given.identity();
  generator_version = given.info().generator_version;
  folder_scoring = given.info().folder ? std::optional{given.info().scoring()} : std::nullopt;
}

std::optional<Scoring> Job::scoring() const {
  std::optional<Scoring> found = folder_scoring;
  for (const AnyChallenge* linked : all_challenges())
    if (linked->name() == challenge) found = linked->info().scoring();
  // Nothing bounds the quality on a user's own files.
  if (found && !inputs.empty()) found->worst.reset();
  return found;
}

void Job::set_units(const NonceList& units) {
  first = units.at(0);
  count = units.size();
  listed = units.has_gaps() ? std::optional{units} : std::nullopt;
}

std::optional<std::uint64_t> Job::index_of(std::uint64_t unit) const {
  if (listed) return listed->index_of(unit);
  return unit >= first && unit - first < count ? std::optional{unit - first} : std::nullopt;
}

Digest hash_of(const Job& job) {
  Digest hash =
      FieldHash::of("seedjudge/job/1", job.kind == JobKind::sharded, job.challenge, job.generator_version,
                    job.track.values(), job.seed, job.nonce, job.inputs, file_hashes(job), job.solver, job.external,
                    job.settings.values(), job.solver_seed, job.time_limit, job.memory_limit, job.first, job.count);
  if (job.listed) hash = FieldHash::of("seedjudge/job/2", hash, job.listed->text());
  if (const auto& scoring = job.folder_scoring)
    hash = FieldHash::of("seedjudge/job/3", hash, scoring->ranking == Ranking::time, scoring->better == Better::less,
                         scoring->worst);
  return hash;
}

std::string text_of(const Settings& settings) {
  std::string text;
  for (const auto& [key, value] : settings.values()) text += formatted("{}{}={}", text.empty() ? "" : ",", key, value);
  return text;
}

Settings with_files_renamed(const Settings& settings, std::span<const SettingSpec> specs,
                            const std::function<std::string(const std::string&)>& rename) {
  Settings renamed;
  for (const auto& [key, value] : settings.values()) {
    const auto spec = std::ranges::find(specs, key, &SettingSpec::key);
    renamed.add(formatted("{}={}", key, spec != specs.end() && spec->names_file ? rename(value) : value));
  }
  return renamed;
}

std::optional<std::string> difference(const Job& its, const Job& ours) {
  if (hash_of(its) == hash_of(ours)) return std::nullopt;
  const auto shown = [](const std::string& value) { return value.empty() ? "none" : printable(value); };
  const auto our_traits = traits_of(ours);
  auto our_trait = our_traits.begin();
  for (const auto& [name, value] : traits_of(its)) {
    if (value != our_trait->second)
      return formatted("its {} is {}, not {}", name, shown(value), shown(our_trait->second));
    ++our_trait;
  }
  return "its hash differs";
}

}  // namespace seedjudge::runs
