#include "contest/web/documents.hpp"

#include "common/report/render.hpp"
#include "common/text/format.hpp"

namespace seedjudge::contest {
namespace {

void put_time(Json& json, const char* key, const std::optional<Instant>& time) {
  if (time) json[key] = iso_text(*time);
}

Json scored_entry_json(const Board& board, const Entry& entry, std::int64_t rank) {
  Json json;
  if (rank > 0) json["rank"] = rank;
  json["entrant"] = entry.entrant;
  json["solver"] = entry.solver;
  if (entry.score) json["score"] = board.shown(*entry.score);
  if (!entry.values.empty()) json["mean"] = board.shown(entry.mean);
  if (entry.interval) {
    const Interval interval = shown(board, *entry.interval);
    json["low"] = interval.low;
    json["high"] = interval.high;
  }
  json["instances"] = entry.values.size();
  json["latest_attempt"] = entry.latest_attempt;
  return json;
}

Json paired_json(const PairedComparison& pair, bool is_final) {
  Json json{{"wins", pair.wins}, {"losses", pair.losses}};
  if (pair.lead) json["lead"] = *pair.lead;
  if (is_final && pair.interval) json.update({{"low", pair.interval->low}, {"high", pair.interval->high}});
  if (is_final) json["told_apart"] = pair.told_apart;
  return json;
}

Json standing_json(const Board& board, const Leaderboard& leaderboard, std::size_t index) {
  const Standing& standing = *leaderboard.standings()[index];
  Json json = scored_entry_json(board, standing.best(), leaderboard.rank(index));
  json.update({{"attempts", standing.attempts}, {"abandoned", standing.abandoned}});
  if (const auto& places = leaderboard.judged().places; !places.empty() && places[index].against_next)
    json["against_next"] = paired_json(*places[index].against_next, /*is_final=*/false);
  return json;
}

Json baselines_json(const Board& board, const std::vector<Entry>& baselines) {
  Json list = Json::array();
  for (const Entry& baseline : baselines) list.push_back(scored_entry_json(board, baseline, 0));
  return list;
}

Json final_json(const Board& board, const FinalRound& last) {
  Json json{{"round", last.id},
            {"started", iso_text(last.started)},
            {"jobs", last.progress.jobs},
            {"judged", last.progress.judged},
            {"complete", last.progress.is_complete()},
            {"unjudged", last.unjudged},
            {"standings", Json::array()},
            {"baselines", baselines_json(board, last.baselines)}};
  for (const Place& place : last.places) {
    Json& standing = json["standings"].emplace_back(scored_entry_json(board, place.entry, place.rank));
    if (place.against_next) standing["against_next"] = paired_json(*place.against_next, /*is_final=*/true);
  }
  return json;
}

}  // namespace

Json board_json(const Board& board, Phase phase) {
  Json json{{"name", board.name},
            {"kind", name_of(board.kind)},
            {"phase", name_of(phase)},
            {"challenge", board.challenge->name()},
            {"generator_version", board.challenge->info().generator_version},
            {"track", board.track},
            {"attempts_per_day", board.attempts_per_day},
            {"max_upload", board.max_upload}};
  json["recount"] = board.recount.scope == Recount::Scope::sample ? formatted("{}", board.recount.number) : "all";
  put_time(json, "opens", board.opens);
  put_time(json, "closes", board.closes);
  json.update({{"ranking", name_of(board.ranking)}, {"better", name_of(board.better)}});
  if (const auto& folder = board.challenge->info().folder) json["challenge_hash"] = folder->hash.hex();
  if (board.statement && phase != Phase::upcoming) json["statement"] = board.statement->markdown;
  if (const Terms& terms = board.terms; board.kind == BoardKind::judged) {
    json.update({{"machine", terms.machine},
                 {"instances", terms.hidden.size()},
                 {"public_instances", terms.shown.size()},
                 {"seconds_per_nonce", Seconds{terms.time_limit}.count()},
                 {"build_seconds", Seconds{terms.build_time}.count()},
                 {"memory_limit", terms.memory_limit},
                 {"max_source", board.max_source}});
  } else if (board.kind == BoardKind::fixed) {
    json["instances"] = board.instances;
  } else {
    json.update({{"least_nonces", board.least_nonces},
                 {"most_nonces", board.most_nonces},
                 {"sample", std::min(board.sample, board.most_nonces)},
                 {"seconds_per_nonce", Seconds{board.time_per_nonce}.count()},
                 {"upload_seconds", Seconds{board.upload_time}.count()},
                 {"floor", board.shown(board.worst_value())}});
  }
  if (phase == Phase::upcoming) return json;
  if (board.seed) json["seed"] = board.seed->hex();
  const std::vector<Input> inputs = board.public_inputs();
  for (std::size_t index = 0; index < inputs.size(); ++index)
    json["inputs"].push_back({{"name", board.input_name(index)}, {"hash", inputs[index].hash.hex()}});
  return json;
}

Json leaderboard_json(const Board& board, const Leaderboard& leaderboard) {
  Json json{{"board", board.name}, {"revision", leaderboard.revision()}, {"standings", Json::array()}};
  for (std::size_t index = 0; index < leaderboard.standings().size(); ++index)
    json["standings"].push_back(standing_json(board, leaderboard, index));
  if (board.kind == BoardKind::judged) json["baselines"] = baselines_json(board, leaderboard.judged().baselines);
  if (leaderboard.final_round()) json["final"] = final_json(board, *leaderboard.final_round());
  for (const auto& [best, entry] : leaderboard.best_known())
    json["best_known"].push_back({{"nonce", best.nonce},
                                  {"quality", board.shown(best.value)},
                                  {"entrant", entry->entrant},
                                  {"attempt", best.attempt}});
  return json;
}

std::string leaderboard_csv(const Board& board, const Leaderboard& leaderboard) {
  const std::array columns{"rank", "entrant", "solver",    "score",    "mean",
                           "low",  "high",    "instances", "attempts", "abandoned"};
  std::string text = "format";
  for (const char* column : columns) text += formatted(",{}", column);
  for (std::size_t index = 0; index < leaderboard.standings().size(); ++index) {
    const Json row = standing_json(board, leaderboard, index);
    text += formatted("\n{}", api_format);
    for (const char* column : columns) {
      text += ',';
      if (row.contains(column))
        text += row[column].is_string() ? report::csv_cell(text_at(row, column)) : row[column].dump();
    }
  }
  return text + '\n';
}

Json attempt_json(const StoredAttempt& attempt, const std::optional<Seed>& visible_seed) {
  Json json{{"id", attempt.id},
            {"board", attempt.board},
            {"entrant", attempt.entrant.name},
            {"solver", attempt.solver},
            {"status", name_of(attempt.status)},
            {"first_nonce", attempt.first_nonce},
            {"nonces", attempt.nonces}};
  if (visible_seed) json["seed"] = visible_seed->hex();
  if (attempt.root) json["root"] = attempt.root->hex();
  put_time(json, "registered", attempt.registered);
  put_time(json, "deadline", attempt.deadline);
  put_time(json, "committed", attempt.committed);
  put_time(json, "finished", attempt.finished);
  if (attempt.committed) json["seconds"] = Seconds{*attempt.committed - attempt.registered}.count();
  return json;
}

Json results_json(const std::vector<StoredResult>& results) {
  Json list = Json::array();
  for (const StoredResult& result : results) {
    Json& json = list.emplace_back(Json{{"nonce", result.nonce}, {"state", name_of(result.state)}});
    if (result.time) json["seconds"] = result.time->count();
    if (!result.record) continue;
    const auto& [verdict, solution_hash] = result.record->judgement;
    if (result.state != ResultState::unverifiable) json["proved"] = verdict.proved();
    if (verdict.quality) json["quality"] = *verdict.quality;
    if (const auto& rejection = verdict.rejection)
      json.update({{"reason", rejection->message}, {"code", rejection->code}, {"where", json_of(rejection->where)}});
    json["metrics"] = json_of(verdict.metrics);
    if (result.state != ResultState::unverifiable) json["instance_hash"] = result.record->instance_hash.hex();
    if (solution_hash) json["solution_hash"] = solution_hash->hex();
  }
  return list;
}

}  // namespace seedjudge::contest
