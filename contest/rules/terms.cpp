#include "contest/rules/terms.hpp"

#include "contest/wire.hpp"

namespace seedjudge::contest {
namespace {

Json instance_set_json(const InstanceSet& set) {
  Json cases = Json::array();
  for (const std::vector<Input>& files : set.files) {
    Json& list = cases.emplace_back(Json::array());
    for (const Input& input : files)
      list.push_back({{"name", input.file.filename().string()}, {"hash", input.hash.hex()}});
  }
  return {{"files", cases}, {"nonces", set.nonces}};
}

InstanceSet instance_set_in(const Json& json) {
  InstanceSet set{.nonces = integer_at(json, "nonces")};
  for (const Json& files : list_at(json, "files")) {
    std::vector<Input>& inputs = set.files.emplace_back();
    for (const Json& input : files)
      inputs.push_back({std::filesystem::path{text_at(input, "name")}.filename(),
                        digest_in("an input's hash", text_at(input, "hash"))});
  }
  return set;
}

}  // namespace

std::string text_of(const Terms& terms) {
  Json json{{"challenge", terms.challenge},
            {"generator_version", terms.generator_version},
            {"ranking", name_of(terms.ranking)},
            {"better", name_of(terms.better)},
            {"track", terms.track},
            {"hidden", instance_set_json(terms.hidden)},
            {"public", instance_set_json(terms.shown)},
            {"time_limit", terms.time_limit.count()},
            {"memory_limit", terms.memory_limit},
            {"build_time", terms.build_time.count()},
            {"machine", terms.machine}};
  if (terms.seed) json["seed"] = terms.seed->hex();
  if (terms.recount_sample) json["recount"] = *terms.recount_sample;
  return document_of(json);
}

Terms parse_terms(std::string_view text) {
  const Json json = parse_object(text);
  Terms terms{.challenge = text_at(json, "challenge"),
              .generator_version = static_cast<int>(integer_at(json, "generator_version")),
              .ranking = text_at(json, "ranking") == name_of(Ranking::time) ? Ranking::time : Ranking::quality,
              .better = text_at(json, "better") == name_of(Better::less) ? Better::less : Better::more,
              .track = text_at(json, "track"),
              .hidden = instance_set_in(json.value("hidden", Json{})),
              .shown = instance_set_in(json.value("public", Json{})),
              .time_limit = Duration{integer_at(json, "time_limit")},
              .memory_limit = integer_at(json, "memory_limit"),
              .build_time = Duration{integer_at(json, "build_time")},
              .machine = text_at(json, "machine")};
  if (json.contains("seed")) terms.seed = Seed::from_text(text_at(json, "seed"));
  if (json.contains("recount")) terms.recount_sample = integer_at(json, "recount");
  return terms;
}

}  // namespace seedjudge::contest
