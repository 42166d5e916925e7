#include "runs/store/format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/report/facts.hpp"
#include "common/report/json.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::runs {
namespace {

constexpr int format_version = 1;
/// Only a job with a list of nonces has this format, so every other job keeps its bytes and its hash.
constexpr int listed_job_version = 2;
/// Likewise for the job of a challenge folder, which may have such a list too.
constexpr int folder_job_version = 3;
constexpr std::string_view unit_opening = R"({"unit":")";

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

/// Deep nesting would exhaust the stack, and many keys take quadratic time.
void require_modest(std::string_view text) {
  constexpr int deepest = 8;
  constexpr int most_keys = 10'000;
  if (text.size() > max_json_bytes)
    throw FormatError{ErrorCode::limit_exceeded, formatted("it is longer than {} bytes", max_json_bytes)};
  int depth = 0;
  int keys = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    depth += static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
    keys += static_cast<int>(letter == ':');
    if (depth > deepest || keys > most_keys)
      throw FormatError{ErrorCode::limit_exceeded, "it is nested too deeply or has too many fields"};
  }
}

template <class Read>
auto parse(std::string_view text, const Read& read) {
  require_modest(text);
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw FormatError{ErrorCode::bad_json, printable(message.substr(message.find(' ') + 1, 200))};
  } catch (const InputError& error) {
    throw FormatError{error, error.what()};
  }
}

[[noreturn]] void refuse(std::string_view key, std::string_view expected) {
  throw FormatError{ErrorCode::bad_json, formatted("{} is not {}", quote(key), expected)};
}

Digest digest_at(const Json& json, const char* key) {
  const auto digest = parse_digest(text_at(json, key));
  if (!digest) refuse(key, "64 hex digits");
  return *digest;
}

Seed seed_at(const Json& json, const char* key) { return Seed{digest_at(json, key)}; }

/// A number, or a decimal string for one that can pass 2^53.
std::uint64_t count_at(const Json& json, const char* key) {
  if (json.at(key).is_number_unsigned()) return json.at(key).get<std::uint64_t>();
  const std::string digits = json.at(key).is_string() ? text_at(json, key) : "";
  std::uint64_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (std::to_string(count) != digits) refuse(key, "a whole number");
  return count;
}

Seconds seconds_at(const Json& json, const char* key) {
  const auto seconds = json.at(key).get<double>();
  if (!(seconds >= 0 && seconds <= 1e12)) refuse(key, "a number of seconds");
  return Seconds{seconds};
}

Quality quality_at(const Json& json, const char* key) {
  const Json& number = json.at(key);
  if (number.is_number_integer()) return number.get<std::int64_t>();
  if (!number.is_number() || !(std::abs(number.get<double>()) < 0x1p53)) refuse(key, "a quality");
  return number.get<double>();
}

template <class Value>
std::optional<Value> if_present(Value (*read)(const Json&, const char*), const Json& json, const char* key) {
  if (!json.contains(key)) return std::nullopt;
  return read(json, key);
}

void put_facts(Json& json, const char* key, const Facts& facts) {
  for (const Fact& fact : facts) {
    Json& field = json[key][fact.name];
    std::visit([&](const auto& value) { field = value; }, fact.value);
    if (const auto* number = std::get_if<double>(&fact.value); number != nullptr && !std::isfinite(*number))
      field = std::to_string(*number);
  }
}

Facts facts_at(const Json& json, const char* key) {
  Facts facts;
  if (!json.contains(key)) return facts;
  for (const auto& [name, value] : json.at(key).get_ref<const Json::object_t&>()) {
    if (value.is_boolean())
      facts.push_back({name, value.get<bool>()});
    else if (value.is_number_integer())
      facts.push_back({name, value.get<std::int64_t>()});
    else if (value.is_number())
      facts.push_back({name, value.get<double>()});
    else if (value.is_array())
      facts.push_back({name, value.get<std::vector<std::string>>()});
    else
      facts.push_back({name, value.get<std::string>()});
  }
  return facts;
}

Settings settings_at(const Json& json, const char* key) {
  Settings settings;
  for (const auto& [name, value] : json.at(key).get_ref<const Json::object_t&>())
    settings.add(formatted("{}={}", name, value.get<std::string>()));
  return settings;
}

/// Whether the verdict rests on a sample, judged by the evidence because the manifest covers that. In runs of version
/// 0.1.0, the only sign may be a fact with the value "audited".
bool tells_of_sample(const Facts& evidence) {
  const auto is_audited = [&](const Fact& fact) { return fact.value == decltype(Fact::value){"audited"}; };
  return find_fact<bool>(evidence, "complete") == false || std::ranges::any_of(evidence, is_audited);
}

/// A shard's record has no verdict, as shards are verified only together.
bool has_verdict(const Record& record) {
  return !record.valid() ||
         std::ranges::any_of(record.timings.steps, [](const auto& step) { return step.first == "verify"; });
}

void put_stored(Json& json, const char* key, const std::optional<StoredSolution>& stored) {
  if (stored) json[key] = {{"offset", stored->offset}, {"bytes", stored->bytes}, {"sha256", stored->file_hash.hex()}};
}

StoredSolution stored_at(const Json& json, const char* key) {
  const Json& stored = json.at(key);
  return {count_at(stored, "offset"), count_at(stored, "bytes"), digest_at(stored, "sha256")};
}

void put_trace(Json& json, const Trace& trace) {
  if (!trace.stdout_tail.empty()) json["stdout_tail"] = trace.stdout_tail;
  if (!trace.stderr_tail.empty()) json["stderr_tail"] = trace.stderr_tail;
  for (const auto& [time, quality] : trace.saves) {
    Json& save = json["saves"].emplace_back(Json{{"seconds", time.count()}});
    if (quality) save["quality"] = *quality;
  }
}

Trace trace_in(const Json& json) {
  Trace trace{if_present(text_at, json, "stdout_tail").value_or(""),
              if_present(text_at, json, "stderr_tail").value_or("")};
  if (json.contains("saves"))
    for (const Json& save : json.at("saves").get_ref<const Json::array_t&>())
      trace.saves.push_back({seconds_at(save, "seconds"), if_present(quality_at, save, "quality")});
  return trace;
}

Json object_of(const Record& record) {
  const Verdict& verdict = record.judgement.verdict;
  Json json;
  json["unit"] = std::to_string(record.unit);
  json["outcome"] = record.outcome;
  json["valid"] = record.valid();
  if (has_verdict(record)) json["proved"] = verdict.proved();
  if (verdict.quality) json["quality"] = *verdict.quality;
  if (verdict.rejection) {
    json["reason"] = verdict.rejection->message;
    json["code"] = verdict.rejection->code;
    put_facts(json, "where", verdict.rejection->where);
  }
  put_facts(json, "metrics", verdict.metrics);
  put_facts(json, "evidence", verdict.evidence);
  json["instance_hash"] = record.instance_hash.hex();
  if (record.judgement.solution_hash) json["solution_hash"] = record.judgement.solution_hash->hex();
  json["time_limited"] = record.time_limited;
  json["seconds"] = Json::object();
  for (const auto& [step, time] : record.timings.steps) json["seconds"][step] = time.count();
  put_facts(json, "notes", record.notes);
  put_stored(json, "stored", record.stored);
  put_stored(json, "rejected", record.rejected);
  put_trace(json, record.trace);
  return json;
}

Record record_of(const Json& json) {
  Record record{.unit = count_at(json, "unit"),
                .instance_hash = digest_at(json, "instance_hash"),
                .outcome = text_at(json, "outcome"),
                .time_limited = json.at("time_limited").get<bool>(),
                .notes = facts_at(json, "notes")};
  record.judgement.solution_hash = if_present(digest_at, json, "solution_hash");
  Verdict& verdict = record.judgement.verdict;
  verdict.metrics = facts_at(json, "metrics");
  verdict.evidence = facts_at(json, "evidence");
  if (!json.at("valid").get<bool>())
    verdict.rejection = Rejection{text_at(json, "code"), facts_at(json, "where"), text_at(json, "reason")};
  else if (!record.judgement.solution_hash)
    throw FormatError{ErrorCode::run_damaged, "it is valid without a solution"};
  verdict.sampled = tells_of_sample(verdict.evidence);
  if (json.value("proved", verdict.proved()) != verdict.proved()) refuse("proved", "what the evidence says");
  if (json.contains("quality")) {
    if (!record.valid()) refuse("quality", "that of a valid solution");
    verdict.quality = quality_at(json, "quality");
  }
  const Json& seconds = json.at("seconds");
  for (const auto& step : seconds.get_ref<const Json::object_t&>())
    record.timings.steps.emplace_back(step.first, seconds_at(seconds, step.first.c_str()));
  record.stored = if_present(stored_at, json, "stored");
  record.rejected = if_present(stored_at, json, "rejected");
  if (record.rejected && (record.valid() || record.stored)) refuse("rejected", "the only file of a failure");
  record.trace = trace_in(json);
  return record;
}

void require_known_format(const Json& json, std::uint64_t newest = format_version) {
  if (const std::uint64_t version = count_at(json, "format"); version < format_version || version > newest)
    throw FormatError{
        ErrorCode::unsupported_version,
        formatted("it has format {}, and this version of seedjudge reads up to format {}", version, newest)};
}

/// The name becomes a path when the run is extracted.
void require_input_name(const std::string& name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789._";
  constexpr std::size_t longest = 99;
  const std::size_t start = input_folder.size();
  if (!name.starts_with(input_folder) || name.size() <= start || name.size() > longest || name[start] == '.' ||
      name.find_first_not_of(letters, start) != std::string::npos)
    refuse(name, "the name of a kept file");
}

Scoring scoring_in(const Json& json) {
  const std::string ranking = text_at(json, "ranking");
  const std::string better = text_at(json, "better");
  if (ranking != "quality" && ranking != "time") refuse("ranking", "quality or time");
  if (better != "more" && better != "less") refuse("better", "more or less");
  return {ranking == "time" ? Ranking::time : Ranking::quality, better == "less" ? Better::less : Better::more,
          if_present(quality_at, json, "worst")};
}

Job job_of(const Json& json) {
  require_known_format(json, folder_job_version);
  const std::string kind = text_at(json, "kind");
  if (kind != "batch" && kind != "sharded") refuse("kind", "batch or sharded");
  Job job{.kind = kind == "batch" ? JobKind::batch : JobKind::sharded,
          .challenge = text_at(json, "challenge"),
          .generator_version = json.at("generator_version").get<int>(),
          .track = settings_at(json, "track"),
          .seed = if_present(seed_at, json, "seed"),
          .nonce = if_present(count_at, json, "nonce"),
          .inputs = json.at("inputs").get<std::vector<std::string>>(),
          .solver = text_at(json, "solver"),
          .external = json.at("external").get<bool>(),
          .settings = settings_at(json, "settings"),
          .solver_seed = if_present(seed_at, json, "solver_seed"),
          .time_limit = if_present(seconds_at, json, "time_limit"),
          .memory_limit = if_present(count_at, json, "memory_limit"),
          .first = count_at(json, "first"),
          .count = count_at(json, "count")};
  const Json& files = json.at("files");
  for (const auto& file : files.get_ref<const Json::object_t&>()) {
    require_input_name(file.first);
    job.files.push_back({file.first, digest_at(files, file.first.c_str())});
  }
  if (job.count == 0 || job.count > max_units || job.first + (job.count - 1) < job.first)
    refuse("count", formatted("a number of units from 1 to {}", max_units));
  const std::uint64_t version = count_at(json, "format");
  if (version == folder_job_version) job.folder_scoring = scoring_in(json);
  if (job.folder_scoring.has_value() != parse_digest(challenge_hash_in(job.challenge)).has_value())
    refuse("challenge", job.folder_scoring ? "a name with a folder's hash" : "a plain name");
  if (version == listed_job_version || (version == folder_job_version && json.contains("nonces"))) {
    job.set_units(NonceList::parse(text_at(json, "nonces")));
    if (job.kind != JobKind::batch) refuse("nonces", "a field of a long job");
  }
  if (hash_of(job) != digest_at(json, "job_hash"))
    throw FormatError{ErrorCode::checksum_mismatch, "the job does not match its hash"};
  return job;
}

Manifest manifest_of(const Json& json) {
  require_known_format(json);
  Manifest manifest{digest_at(json, "root"), digest_at(json, "details")};
  if (json.contains("whole")) {
    manifest.whole = record_of(json.at("whole"));
    manifest.whole->machine = facts_at(json.at("whole"), "machine");
  }
  if (json.contains("signature") || json.contains("public_key"))
    manifest.signature = {text_at(json, "public_key"), text_at(json, "signature")};
  return manifest;
}

std::string closing_of(std::string_view body) {
  return concat(R"(,"check":")", Sha256{}.add_text(body).finish().hex().substr(0, 16), "\"}");
}

}  // namespace

std::string job_json(const Job& job) {
  Json json;
  json["format"] = job.folder_scoring ? folder_job_version : job.listed ? listed_job_version : format_version;
  json["kind"] = job.kind == JobKind::batch ? "batch" : "sharded";
  json["challenge"] = job.challenge;
  json["generator_version"] = job.generator_version;
  if (const auto& scoring = job.folder_scoring) {
    json["ranking"] = name_of(scoring->ranking);
    json["better"] = name_of(scoring->better);
    if (scoring->worst) json["worst"] = *scoring->worst;
  }
  json["track"] = json_of(job.track);
  if (job.seed) json["seed"] = job.seed->hex();
  if (job.nonce) json["nonce"] = std::to_string(*job.nonce);
  json["inputs"] = job.inputs;
  json["files"] = Json::object();
  for (const KeptFile& file : job.files) json["files"][file.name] = file.hash.hex();
  json["solver"] = job.solver;
  json["external"] = job.external;
  json["settings"] = json_of(job.settings);
  if (job.solver_seed) json["solver_seed"] = job.solver_seed->hex();
  if (job.time_limit) json["time_limit"] = job.time_limit->count();
  if (job.memory_limit) json["memory_limit"] = *job.memory_limit;
  json["first"] = std::to_string(job.first);
  json["count"] = job.count;
  if (job.listed) json["nonces"] = job.listed->text();
  json["job_hash"] = hash_of(job).hex();
  try {
    return json.dump(2) + '\n';
  } catch (const Json::type_error&) {
    throw InputError{ErrorCode::bad_encoding, "a run's track, solver and settings must be UTF-8 text"};
  }
}

Job parse_job(std::string_view json) { return parse(json, job_of); }

std::string manifest_json(const Manifest& manifest) {
  Json json;
  json["format"] = format_version;
  json["root"] = manifest.root.hex();
  json["details"] = manifest.details.hex();
  if (manifest.whole) {
    json["whole"] = object_of(*manifest.whole);
    put_facts(json["whole"], "machine", manifest.whole->machine);
  }
  if (manifest.signature) {
    json["public_key"] = manifest.signature->public_key;
    json["signature"] = manifest.signature->value;
  }
  return dump(json, 2) + '\n';
}

Manifest parse_manifest(std::string_view json) { return parse(json, manifest_of); }

std::string line_json(const JournalLine& line) {
  Json json;
  if (const auto* entry = std::get_if<RecordLine>(&line)) {
    json = object_of(entry->record);
    json["machine"] = entry->machine;
  } else {
    const auto& [job_hash, number, machine] = std::get<MachineLine>(line);
    json["machine"] = number;
    json["job_hash"] = job_hash.hex();
    put_facts(json, "facts", machine);
  }
  std::string body = dump(json, -1);
  body.pop_back();
  std::string text = formatted("{}{}\n", body, closing_of(body));
  if (text.size() > max_json_bytes)
    throw InputError{ErrorCode::limit_exceeded, formatted("a record is past the limit of {} bytes", max_json_bytes)};
  return text;
}

JournalLine parse_line(std::string_view json) {
  static const std::size_t closing_size = closing_of("").size();
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  json = trim(json.substr(json.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  if (json.size() < closing_size || !json.ends_with(closing_of(json.substr(0, json.size() - closing_size))))
    throw FormatError{ErrorCode::checksum_mismatch, "the line does not match its checksum"};
  return parse(json, [](const Json& line) -> JournalLine {
    if (line.contains("unit")) return RecordLine{record_of(line), count_at(line, "machine")};
    return MachineLine{digest_at(line, "job_hash"), count_at(line, "machine"), facts_at(line, "facts")};
  });
}

std::optional<std::uint64_t> unit_in(std::string_view json) {
  std::uint64_t unit = 0;
  if (!json.starts_with(unit_opening) ||
      std::from_chars(json.data() + unit_opening.size(), json.data() + json.size(), unit).ec != std::errc{})
    return std::nullopt;
  return unit;
}

}  // namespace seedjudge::runs
