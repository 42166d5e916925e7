// The routes that need a worker's or an organiser's token.
#include <set>
#include <thread>

#include "common/files/descriptor.hpp"
#include "common/report/render.hpp"
#include "contest/organiser/actions.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/organiser/overview.hpp"
#include "contest/organiser/roster.hpp"
#include "contest/server/log.hpp"
#include "contest/store/jobs.hpp"
#include "contest/web/responses.hpp"

namespace seedjudge::contest {
namespace {

/// Returns once a job has come or ended, or after a short while. It hands out no job, as the worker may have died
/// since.
void await_change_of_queue(Store& store) {
  constexpr Seconds longest_wait{1};
  constexpr std::chrono::milliseconds pause{25};
  const std::int64_t before = store.read(unfinished_jobs);
  for (const Stopwatch waited; waited.elapsed() < longest_wait && store.read(unfinished_jobs) == before;)
    std::this_thread::sleep_for(pause);
}

HttpResponse post_job_request(const Call& call) {
  const std::string& name = call.staff_in(Role::worker).name;
  const Json body = json_body(call);
  const WorkerOffer offer = offer_in(body);
  const Dispatch dispatch = call.store().write_lazily([&](Database& database) {
    note_worker(database, name, offer, current_instant());
    return lease_job(database, call.rules(), offer, current_instant());
  });
  Json json{{"unfinished", dispatch.unfinished}, {"passed_over", dispatch.passed_over}};
  if (dispatch.order)
    json["job"] = order_json(*dispatch.order);
  else if (dispatch.unfinished > 0 || body.value("waits", Json{}) == true)
    await_change_of_queue(call.store());
  return json_response(json);
}

/// Does the work in a transaction, if the worker that the query names has the job that the path names.
void with_lease(const Call& call, Database::Access access,
                const std::function<void(Database&, std::int64_t job)>& work) {
  const std::int64_t job = call.number("job");
  const std::string worker = call.text("worker");
  call.store().transact(access, [&](Database& database) {
    if (renew_lease(database, job, worker, current_instant())) return work(database, job);
    // The answer to its report may have been lost.
    if (!database.number("SELECT 1 FROM jobs WHERE id = ? AND worker = ?", job, worker))
      throw Refusal{HttpStatus::gone, ErrorCode::late,
                    formatted("job {} has gone to another worker, or has been dropped", job)};
  });
}

HttpResponse post_lease(const Call& call) {
  std::ignore = call.staff_in(Role::worker);
  std::ignore = json_body(call);
  with_lease(call, Database::Access::write_lazily, [](Database& /*database*/, std::int64_t /*job*/) {});
  return json_response({{"seconds", lease_time.count()}});
}

HttpResponse post_fault(const Call& call) {
  std::ignore = call.staff_in(Role::worker);
  const std::string cause = text_at(json_body(call), "cause");
  with_lease(call, Database::Access::write, [&](Database& database, std::int64_t job) {
    log_line({{"error", "a worker failed: " + cause}, {"job", job}});
    fail_job(database, job, call.text("worker"), cause, current_instant());
  });
  return json_response({{"stored", true}});
}

HttpResponse put_report(const Call& call) {
  std::ignore = call.staff_in(Role::worker);
  const JobReport report = report_in(json_body(call, max_report_bytes));
  std::set<std::string> wanted;
  for (const InstanceReport& result : report.hidden)
    if (result.solution_file && !exists(call.store().folder().solutions() / result.solution_file->hex()))
      wanted.insert(result.solution_file->hex());
  with_lease(call, Database::Access::write, [&](Database& database, std::int64_t job) {
    if (wanted.empty()) finish_job(database, job, report, current_instant());
  });
  return json_response({{"wanted", wanted}});
}

HttpResponse put_final_solution(const Call& call) {
  std::ignore = call.staff_in(Role::worker);
  const DataFolder& folder = call.store().folder();
  const Digest hash = digest_in("hash", call.text("hash"));
  const Upload upload{folder.uploads(), call.request.body,
                      std::ranges::max(call.rules().boards, {}, &Board::max_upload).max_upload};
  if (upload.hash() != hash)
    throw Refusal{HttpStatus::conflict, ErrorCode::not_the_committed_file,
                  "the file does not have the hash that came with it"};
  const std::filesystem::path kept = folder.solutions() / hash.hex();
  if (std::rename((folder.uploads() / upload.name()).c_str(), kept.c_str()) != 0)
    throw_file_error("write", kept.native());
  sync_to_disk(folder.solutions());
  return json_response({{"stored", true}});
}

HttpResponse get_hidden_input(const Call& call) {
  std::ignore = call.staff_in(Role::worker);
  return download(served_input(call.store().folder(), digest_in("hash", call.text("hash"))), "input");
}

/// Gives the store only to an organiser.
Store& store_for_organiser(const Call& call) {
  std::ignore = call.staff_in(Role::organiser);
  return call.store();
}

HttpResponse report_response(const report::Document& document) { return {.text = rendered(document, report::as_json)}; }

HttpResponse csv_download(const report::Document& document, const std::string& name) {
  return as_download({.type = csv_type, .text = rendered(document, report::as_csv)}, name);
}

HttpResponse post_roster(const Call& call) {
  Store& store = store_for_organiser(call);
  HttpResponse response;
  constexpr std::string_view name = "the roster";
  const auto roster =
      read_roster(bytes_of(call.request.body, max_roster_bytes, name), name, call.optional_text("column"));
  require_same_people(store, roster, name);
  enrol(store, roster, [&](const report::Document& tokens) { response = csv_download(tokens, "tokens.csv"); });
  return response;
}

HttpResponse get_grades(const Call& call) {
  return csv_download(grades(store_for_organiser(call), call.rules()), "grades.csv");
}

HttpResponse get_queue(const Call& call) {
  return report_response(queue_and_workers(store_for_organiser(call), call.rules()));
}

HttpResponse post_disqualify(const Call& call) {
  Store& store = store_for_organiser(call);
  return report_response(disqualify(store, call.text("entrant"), call.optional_text("reason").value_or("")));
}

HttpResponse post_reinstate(const Call& call) {
  Store& store = store_for_organiser(call);
  return report_response(reinstate(store, call.text("entrant")));
}

HttpResponse post_extend(const Call& call) {
  Store& store = store_for_organiser(call);
  return report_response(extend(store, call.text("entrant"), call.text("until"), call.optional_text("board")));
}

HttpResponse post_rejudge(const Call& call) {
  Store& store = store_for_organiser(call);
  return report_response(rejudge(store, call.text("board")));
}

HttpResponse post_final(const Call& call) {
  Store& store = store_for_organiser(call);
  return report_response(hold_final(store, call.text("board")));
}

HttpResponse post_requeue(const Call& call) { return report_response(requeue(store_for_organiser(call))); }

}  // namespace

std::vector<Route> staff_routes() {
  return {{"POST", "/api/v1/worker/jobs", post_job_request},
          {"POST", "/api/v1/worker/jobs/{job}/lease", post_lease},
          {"POST", "/api/v1/worker/jobs/{job}/fault", post_fault},
          {"PUT", "/api/v1/worker/jobs/{job}/report", put_report},
          {"PUT", "/api/v1/worker/solutions/{hash}", put_final_solution},
          {"GET", "/api/v1/worker/inputs/{hash}", get_hidden_input},
          {"POST", "/api/v1/organiser/roster", post_roster},
          {"GET", "/api/v1/organiser/grades.csv", get_grades},
          {"GET", "/api/v1/organiser/queue", get_queue},
          {"POST", "/api/v1/organiser/disqualify", post_disqualify},
          {"POST", "/api/v1/organiser/reinstate", post_reinstate},
          {"POST", "/api/v1/organiser/extend", post_extend},
          {"POST", "/api/v1/organiser/rejudge", post_rejudge},
          {"POST", "/api/v1/organiser/final", post_final},
          {"POST", "/api/v1/organiser/requeue", post_requeue}};
}

}  // namespace seedjudge::contest
