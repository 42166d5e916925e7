#include "arena/json.hpp"

#include "arena/bench/fields.hpp"
#include "common/report/json.hpp"
#include "solvers/solver.hpp"

namespace seedjudge {
namespace {

constexpr int format_version = 1;

std::string document(const Json& fields) {
  Json json{{"format", format_version}};
  json.update(fields);
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) + '\n';
}

void add_judgement(Json& json, const Judgement& judgement) {
  const Verdict& verdict = judgement.verdict;
  if (judgement.solution_hash) json["solution_hash"] = judgement.solution_hash->hex();
  json["valid"] = verdict.valid();
  json["proved"] = verdict.proved();
  if (verdict.rejection) {
    json["reason"] = verdict.rejection->message;
    json["code"] = verdict.rejection->code;
    json["where"] = json_of(verdict.rejection->where);
  }
  if (verdict.quality) json["quality"] = *verdict.quality;
  json["metrics"] = json_of(verdict.metrics);
  if (json["metrics"].contains("values")) json["values"] = Json(json["metrics"]["values"]);  // The answer itself.
  if (!verdict.evidence.empty()) json["evidence"] = json_of(verdict.evidence);
}

void add_solver_run(Json& json, const SolverRun& run) {
  json["solver"] = run.name;
  json["settings"] = json_of(run.settings);
  json["solver_seed"] = run.seed.hex();
  if (run.time_limit) json["time_limit"] = run.time_limit->count();
  json["time_limited"] = run.time_limited;
  json["notes"] = json_of(run.claims());
  json["outcome"] = std::string{name_of(run.outcome)};
  if (!run.command) return;
  json["command"] = *run.command;
  json["sandboxed"] = run.sandboxed;
  json["stdout_tail"] = run.stdout_tail;
  json["stderr_tail"] = run.stderr_tail;
}

Json array_of(std::span<const SettingSpec> specs) {
  Json json = Json::array();
  for (const SettingSpec& spec : specs) {
    Facts facts{{"key", spec.key}, {"help", spec.help}};
    if (!spec.fallback.empty()) facts.push_back({"default", spec.fallback});
    if (!spec.choices.empty()) facts.push_back({"choices", spec.choices});
    json.push_back(json_of(facts));
  }
  return json;
}

Json catalogue_entry(const AnyChallenge& challenge) {
  const ChallengeInfo& info = challenge.info();
  Json json = json_of(Facts{{"name", std::string{challenge.name()}},
                            {"summary", info.summary},
                            {"ranking", std::string{name_of(info.ranking)}},
                            {"generator_version", info.generator_version},
                            {"sharded", challenge.is_sharded()},
                            {"tracks", info.standard_tracks}});
  json["seeded_keys"] = array_of(info.seeded_keys);
  json["input_keys"] = array_of(info.input_keys);
  json["solvers"] = Json::array();
  for (const Solver* solver : solvers_of(challenge.name())) {
    json["solvers"].push_back(json_of(Facts{{"name", solver->info.name},
                                            {"summary", solver->info.summary},
                                            {"device", std::string{name_of(solver->info.device)}}}));
    json["solvers"].back()["settings"] = array_of(solver->info.settings);
  }
  return json;
}

}  // namespace

std::string report_json(const Result& report) {
  Json json;
  json["challenge"] = report.challenge;
  json["track"] = report.instance.track;
  if (report.seed) json["seed"] = report.seed->hex();
  if (report.nonce) json["nonce"] = std::to_string(*report.nonce);
  json["device"] = std::string{name_of(report.device)};
  json["threads"] = report.threads;
  json["instance"] = json_of(report.instance.facts);
  json["instance_hash"] = report.instance.hash.hex();
  if (report.judgement) add_judgement(json, *report.judgement);
  if (report.solver) add_solver_run(json, *report.solver);
  if (report.written) json["output"] = report.written->string();
  json.update(json_of(report.run));
  for (const auto& [step, time] : report.timings.steps) json["seconds"][step] = time.count();
  return document(json);
}

std::string nested_json(const Facts& facts) {
  Json json = Json::object();
  for (const Fact& fact : facts) {
    const std::size_t dot = fact.name.find('.');
    Json& parent = dot == std::string::npos ? json : json[fact.name.substr(0, dot)];
    std::visit([&](const auto& value) { parent[fact.name.substr(dot + 1)] = value; }, fact.value);
  }
  return document(json);
}

std::string bench_json(const BenchReport& report) {
  Json json = json_of(report.setup);
  json["machine"] = json_of(report.machine);
  json["valid"] = report.succeeded();
  json["proved"] = std::ranges::none_of(report.rows, &BenchRow::sampled);
  for (const BenchRow& row : report.rows) {
    json["results"].push_back(json_of(fields_of(row)));
    if (row.measured) json["results"].back()["notes"] = json_of(row.measured->notes);
  }
  return document(json);
}

std::string catalogue_json(std::span<const AnyChallenge* const> challenges) {
  Json json;
  for (const AnyChallenge* challenge : challenges) json["challenges"].push_back(catalogue_entry(*challenge));
  return document(json);
}

std::string facts_json(const Facts& facts) { return document(json_of(facts)); }

std::string facts_json(const Facts& facts, std::span<const FactRows> arrays) {
  Json json = json_of(facts);
  for (const FactRows& array : arrays) {
    Json& rows = json[array.name] = Json::array();
    for (const Facts& row : array.rows) rows.push_back(json_of(row));
  }
  return document(json);
}

}  // namespace seedjudge
