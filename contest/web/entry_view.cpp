#include "contest/web/entry_view.hpp"

#include "contest/store/jobs.hpp"

namespace seedjudge::contest {
namespace {

Json instance_results_json(const std::vector<InstanceReport>& results, const Terms& terms, const InstanceSet& set,
                           bool are_public) {
  Json list = Json::array();
  for (const auto& [case_number, record, file] : results) {
    const Verdict& verdict = record.judgement.verdict;
    Json& json = list.emplace_back(Json{{"nonce", record.unit},
                                        {"state", record.valid() ? "valid" : "rejected"},
                                        {"outcome", record.outcome},
                                        {"proved", verdict.proved()}});
    if (!set.files.empty()) json["case"] = case_number;
    if (record.valid() || are_public) json["seconds"] = record.timings.of("solve").count();
    if (verdict.quality && terms.ranking == Ranking::quality) json["quality"] = *verdict.quality;
    if (verdict.rejection) json.update({{"reason", verdict.rejection->message}, {"code", verdict.rejection->code}});
    if (are_public)
      json.update({{"metrics", json_of(verdict.metrics)},
                   {"stdout", record.trace.stdout_tail},
                   {"stderr", record.trace.stderr_tail}});
  }
  return list;
}

Json judging_json(const Judging& judging) {
  const auto& [round, report, machines] = judging;
  Json json{{"round", round.id},
            {"results", instance_results_json(report.hidden, round.terms, round.terms.hidden, /*are_public=*/false)}};
  if (report.failure) json["reason"] = *report.failure;
  if (!report.build_log.empty()) json["build_log"] = report.build_log;
  if (!report.shown.empty())
    json["public_results"] = instance_results_json(report.shown, round.terms, round.terms.shown, /*are_public=*/true);
  return json;
}

}  // namespace

EntryView view_of_entry(const Call& call, std::int64_t attempt) {
  return call.store().read([&](Database& database) {
    EntryView view{attempt_numbered(database, attempt), place_in_queue(database, attempt)};
    view.is_own = call.may_read_all_of(view.attempt);
    const Round main_round = main_round_of(database, view.attempt.board).value();
    view.lacks_worker = view.place && workers_at(database, main_round, current_instant()) == 0;
    const auto last = final_round_of(database, view.attempt.board);
    for (Judging& judging : judgings_of(database, attempt)) {
      if (JobReport& report = judging.report; !view.is_own) {
        if (report.failure) report.failure = "the solver could not be built or started";
        report.build_log.clear();
        report.shown.clear();
      }
      if (judging.round.id == main_round.id)
        view.present = std::move(judging);
      else if (!last || judging.round.id != last->id)
        view.earlier.push_back(std::move(judging));
      else if (progress_of(database, last->id).is_complete() &&
               std::ssize(judging.report.hidden) == last->terms.hidden.size())
        view.last = std::move(judging);
    }
    if (!view.is_own) return view;
    view.source = source_of(database, attempt);
    view.is_chosen = choice_of(database, view.attempt.board, view.attempt.entrant.id) == attempt;
    // A receipt holds its instances. The organiser's files may be used again, and so may the seed, for a latecomer.
    const bool awaits_latecomer = extension_on(database, view.attempt.board, std::nullopt) > current_instant();
    view.has_receipt =
        view.last && (call.is(Role::organiser) || (view.last->round.terms.hidden.files.empty() && !awaits_latecomer));
    return view;
  });
}

Json entry_json(const EntryView& view) {
  Json json = view.present ? judging_json(*view.present) : Json{{"results", Json::array()}};
  if (view.attempt.status == Status::annulled)
    json["reason"] = "the workers failed at this entry, which is no verdict on it; the organiser can queue it again";
  if (view.place) json.update({{"place", *view.place}, {"lacks_worker", view.lacks_worker}});
  if (view.last) json["final"] = judging_json(*view.last);
  for (const Judging& judging : view.earlier) json["history"].push_back(judging_json(judging));
  if (!view.source) return json;
  if (view.source->hash) json["source_hash"] = view.source->hash->hex();
  json.update({{"settings", json_of(view.source->solver.settings)},
               {"chosen", view.is_chosen},
               {"has_receipt", view.has_receipt}});
  return json;
}

}  // namespace seedjudge::contest
