#include "arena/reports.hpp"

#include "common/text/format.hpp"
#include "solvers/solver.hpp"

namespace seedjudge {
namespace {

using report::Fields;
using report::Role;
using report::unless_empty;
using report::when;

std::string headline_of(const Result& result) {
  std::string instance{trim(formatted("{} {}", result.challenge, result.instance.track))};
  if (!result.judgement) return instance;
  const Verdict& verdict = result.judgement->verdict;
  if (verdict.rejection) return formatted("REJECTED  {}: {}", instance, verdict.rejection->message);
  return formatted("{}  {}{}", verdict.proved() ? "VALID" : "SAMPLED", instance,
                   verdict.quality ? ", quality " + verdict.quality->text() : "");
}

Fields solver_fields(const SolverRun& run) {
  const bool is_external = run.command || run.folder_hash;
  return {{"solver", run.name},
          {"", solver_items(run.folder_hash ? run.name : run.command.value_or(run.name), run.settings), "solver"},
          {"solver_hash", run.folder_hash ? std::optional{run.folder_hash->hex()} : std::nullopt, "solver hash"},
          {"settings", run.settings},
          {"solver_seed", run.seed.hex()},
          {"command", run.command},
          {"sandboxed", when(is_external, run.sandboxed)},
          {"", when(is_external && !run.sandboxed, "none, so the solver was trusted"), "sandbox"},
          {"outcome", name_of(run.outcome), run.outcome != Outcome::answered ? "outcome" : nullptr},
          {"notes", run.claims(), "solver's notes"},
          {"time_limit", run.time_limit},
          {"time_limited", run.time_limited},
          {"", when(run.time_limited, "shaped this result, so another run may give another"), "time limit"},
          {"stdout_tail", when(is_external, run.stdout_tail)},
          {"stderr_tail", when(is_external, run.stderr_tail)}};
}

/// Shows the keys under the entry before them, and gives them as programs read them.
std::vector<Fields> show_keys(report::Document& document, std::span<const SettingSpec> specs) {
  std::vector<Fields> keys;
  for (const SettingSpec& spec : specs) {
    std::string choices;
    for (const std::string& choice : spec.choices) choices += formatted("{}{}", choices.empty() ? ": " : "|", choice);
    document.show("  " + spec.key, formatted("{}{}{}", spec.help, choices,
                                             spec.fallback.empty() ? "" : formatted(" (default {})", spec.fallback)));
    keys.push_back({{"key", spec.key},
                    {"help", spec.help},
                    {"default", unless_empty(spec.fallback)},
                    {"choices", unless_empty(spec.choices)}});
  }
  return keys;
}

Fields show_challenge(report::Document& document, const AnyChallenge& challenge) {
  const ChallengeInfo& info = challenge.info();
  Fields fields{{"name", challenge.name()},          {"summary", info.summary},
                {"ranking", name_of(info.ranking)},  {"generator_version", info.generator_version},
                {"sharded", challenge.is_sharded()}, {"tracks", info.standard_tracks}};
  document.show(Role::heading,
                formatted("{}: {}, ranked by {}{}", challenge.name(), info.summary, name_of(info.ranking),
                          info.better == Better::less ? ", less being better" : ""));
  if (info.ranking == Ranking::quality) fields.push_back({"better", name_of(info.better)});
  if (info.folder) {
    if (info.folder->solver) document.show("default solver", std::vector{info.folder->solver->string()});
    document.show("hash", info.folder->hash.hex());
    fields.push_back({"hash", info.folder->hash.hex()});
  }
  if (info.standard_tracks != std::vector{std::string{}}) document.show("standard tracks", info.standard_tracks);
  if (!info.seeded_keys.empty()) document.show("track keys", "of a generated instance:");
  fields.push_back({"seeded_keys", show_keys(document, info.seeded_keys)});
  if (!info.input_keys.empty()) document.show("track keys", "with --input:");
  fields.push_back({"input_keys", show_keys(document, info.input_keys)});
  std::vector<Fields> solvers;
  for (const Solver* solver : solvers_of(challenge.name())) {
    const SolverInfo& about = solver->info;
    document.show("solver " + about.name, formatted("{} ({})", about.summary, name_of(about.device)));
    solvers.push_back({{"name", about.name},
                       {"summary", about.summary},
                       {"device", name_of(about.device)},
                       {"settings", show_keys(document, about.settings)}});
  }
  fields.push_back({"solvers", std::move(solvers)});
  return fields;
}

}  // namespace

report::Fields fields_of(const Verdict& verdict) {
  Fields fields{{"valid", verdict.valid()}, {"proved", verdict.proved()}, {"quality", verdict.quality}};
  if (!verdict.rejection) return fields;
  return fields + Fields{{"reason", verdict.rejection->message},
                         {"code", verdict.rejection->code},
                         {"where", verdict.rejection->where}};
}

std::vector<std::string> solver_items(std::string solver, const Settings& settings) {
  std::vector<std::string> items{std::move(solver)};
  for (const auto& [key, value] : settings.values())
    if (!value.empty()) items.push_back(formatted("{}={}", key, value));
  return items;
}

void show_log(report::Document& document, const std::string& stdout_tail, const std::string& stderr_tail) {
  for (const auto& [stream, tail] : {std::pair{"output", &stdout_tail}, {"error", &stderr_tail}}) {
    if (trim(*tail).empty()) continue;
    document.show(Role::note, formatted("the solver's standard {} ended:", stream));
    document.show(Role::log, *tail);
  }
}

report::Document report_of(const Result& result) {
  report::Document document;
  document.show(Role::verdict, headline_of(result));
  document.add({{"challenge", result.challenge},
                {"challenge_hash", report::hex_of(result.challenge_hash)},
                {"track", result.instance.track},
                {"seed", report::hex_of(result.seed)},
                {"nonce", when(result.nonce.has_value(), std::to_string(result.nonce.value_or(0)))}});
  if (result.judgement) {
    const Verdict& verdict = result.judgement->verdict;
    document.add(fields_of(verdict));
    document.add({{"", when(!verdict.proved(), sample_remark), "not proved"},
                  {"metrics", verdict.metrics, "metrics"},
                  {"evidence", unless_empty(verdict.evidence), "evidence"}});
    // A short answer stands among the metrics, and scripts find it at the top too.
    for (const report::Field& metric : report::fields_of(verdict.metrics))
      if (metric.key == "values") document.add({metric});
  }
  if (result.solver) document.add(solver_fields(*result.solver));

  Fields steps;
  for (const auto& [step, time] : result.timings.steps) steps.push_back({step, time});
  document.add({{"device", name_of(result.device)},
                {"threads", result.threads},
                {"", formatted("{}, threads {}", name_of(result.device), result.threads), "device"},
                {"seconds", unless_empty(steps), "seconds", [](double time) { return formatted("{:.3f}", time); }},
                {"instance", result.instance.facts, "instance"},
                {"instance_hash", result.instance.hash.hex(), "instance hash"}});
  if (result.judgement)
    document.add({{"solution_hash", report::hex_of(result.judgement->solution_hash), "solution hash"}});
  if (result.written)
    document.add({{"output", result.written->string(), *result.written != "-" ? "written to" : nullptr}});
  for (const report::Field& field : report::fields_of(result.run)) {
    document.add({field});
    document.show(field.key, field.value);
  }
  if (result.solver && result.rejected()) show_log(document, result.solver->stdout_tail, result.solver->stderr_tail);
  return document;
}

report::Document catalogue_of(std::span<const AnyChallenge* const> challenges) {
  report::Document document;
  std::vector<Fields> entries;
  for (const AnyChallenge* challenge : challenges) entries.push_back(show_challenge(document, *challenge));
  document.add({{"challenges", std::move(entries)}});
  return document;
}

}  // namespace seedjudge
