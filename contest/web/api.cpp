#include <algorithm>

#include "common/files/temporary_folder.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/signing_key.hpp"
#include "contest/referee/receipt.hpp"
#include "contest/server/routes.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/jobs.hpp"
#include "contest/store/queue.hpp"
#include "contest/web/assets.hpp"
#include "contest/web/documents.hpp"
#include "contest/web/entry_view.hpp"
#include "contest/web/responses.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::int64_t attempts_per_answer = 100;

HttpResponse get_health(const Call& call) {
  return json_response(
      {{"status", "ok"}, {"queued", call.store().read(queue_length) + call.store().read(unfinished_jobs)}});
}

Json own_board_json(const Call& call, const Board& board) {
  const Board own = call.for_viewer(board);
  Json json = board_json(own, own.phase(call.contest.referee.now()));
  if (const auto hardware = call.leaderboard(board)->judged().hardware) json["hardware"] = *hardware;
  return json;
}

HttpResponse get_openapi(const Call& /*call*/) { return {.text = std::string{assets::openapi_json}}; }

HttpResponse get_key(const Call& call) { return {.type = "text/plain", .text = public_key_of(call.store().folder())}; }

HttpResponse get_contest(const Call& call) {
  Json json{{"title", call.rules().title}, {"now", iso_text(call.contest.referee.now())}};
  if (call.viewer) json["entrant"] = call.viewer->name;
  if (call.rules().statement) json["statement"] = call.rules().statement->markdown;
  for (const Board& board : call.rules().boards) json["boards"].push_back(own_board_json(call, board));
  return json_response(json);
}

HttpResponse get_board(const Call& call) { return json_response(own_board_json(call, call.board())); }

HttpResponse get_leaderboard(const Call& call) {
  const auto leaderboard = call.leaderboard(call.board());
  return {.shared_text =
              leaderboard->rendered("json", [&] { return document_of(leaderboard_json(call.board(), *leaderboard)); })};
}

HttpResponse get_leaderboard_csv(const Call& call) {
  const auto leaderboard = call.leaderboard(call.board());
  return {.type = csv_type,
          .shared_text = leaderboard->rendered("csv", [&] { return leaderboard_csv(call.board(), *leaderboard); })};
}

HttpResponse get_attempts(const Call& call) {
  Json attempts = Json::array();
  for (const StoredAttempt& attempt : call.attempts(attempts_per_answer))
    attempts.push_back(attempt_json(attempt, call.contest.referee.visible_seed(attempt, call.viewer)));
  return json_response({{"attempts", attempts}});
}

HttpResponse get_input(const Call& call) {
  const Board& board = call.board();
  const std::int64_t index = call.number("input");
  if (call.phase(board) == Phase::upcoming || index >= std::ssize(board.public_inputs()))
    throw Refusal{HttpStatus::not_found, ErrorCode::no_such_input,
                  formatted("board {} offers no input {}", board.name, index)};
  return download(board.public_inputs()[index].file, board.input_name(index));
}

HttpResponse get_starter(const Call& call) {
  const Board& board = call.board();
  if (board.kind != BoardKind::judged || call.phase(board) == Phase::upcoming)
    throw Refusal{HttpStatus::not_found, ErrorCode::not_found,
                  formatted("board {} offers no folder to start from", board.name)};
  const auto write_usual = [&] {
    const TemporaryFolder scratch;
    const bool is_for_gpu =
        board.terms.machine != cpu_machine &&
        call.leaderboard(board)->judged().hardware.value_or(board.terms.machine).starts_with("NVIDIA");
    call.contest.write_starter(
        *board.challenge, is_for_gpu || board.terms.machine == gpu_machine ? Device::gpu : Device::cpu, scratch.path());
    return pack_source(read_source(scratch.path(), max_source_bytes));
  };
  return as_download(
      {.type = bytes_type,
       .shared_text = board.starter ? board.starter : call.leaderboard(board)->rendered("starter", write_usual)},
      board.name + "-starter.tar");
}

HttpResponse post_entry(const Call& call) {
  constexpr std::string_view setting_prefix = "set.";
  const Entrant& entrant = call.submitter();
  EntryRequest entry{call.text("board"), call.text("solver")};
  for (const auto& [key, value] : call.values)
    if (key.starts_with(setting_prefix)) entry.settings.add(key.substr(setting_prefix.size()), value);
  try {
    return attempt_response(call, call.contest.referee.enter(entrant, entry, call.request.body));
  } catch (const InputError& error) {
    if (error.code != ErrorCode::too_large && error.code != ErrorCode::limit_exceeded) throw;
    throw Refusal{HttpStatus::too_large, ErrorCode::too_large, error.what()};
  }
}

HttpResponse post_choice(const Call& call) {
  const Entrant& entrant = call.submitter();
  call.contest.referee.choose(entrant, call.number("attempt"));
  return attempt_response(call, call.number("attempt"));
}

HttpResponse get_source(const Call& call) {
  const std::int64_t attempt = call.is(Role::worker) ? call.number("attempt") : call.own_attempt().id;
  return download(source_archive_of(call.store(), attempt), formatted("attempt-{}-source.tar", attempt));
}

HttpResponse get_final_receipt(const Call& call) {
  const EntryView view = view_of_entry(call, call.own_attempt().id);
  if (!view.has_receipt)
    throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                  "an entry has a receipt once its final round is complete and no extension runs, but only the "
                  "organiser gets one that holds "
                  "the organiser's files"};
  return download(receipt_of(view.attempt, *view.last, call.optional_number("case").value_or(0), call.store().folder()),
                  formatted("attempt-{}.tar", view.attempt.id));
}

HttpResponse post_solution(const Call& call) {
  const Entrant& entrant = call.submitter();
  FixedSolution solution{call.text("board"), call.text("solver"), call.optional_number("nonce").value_or(0)};
  if (const auto hash = call.optional_text("hash")) solution.hash = digest_in("hash", *hash);
  const std::int64_t id = call.contest.referee.receive(entrant, solution, call.request.body);
  call.contest.wake_verifiers();
  return attempt_response(call, id);
}

HttpResponse post_attempt(const Call& call) {
  const Entrant& entrant = call.submitter();
  const Json body = json_body(call);
  const AttemptRequest registration{text_at(body, "board"), text_at(body, "solver"), integer_at(body, "nonces"),
                                    text_at(body, "key")};
  return attempt_response(call, call.contest.referee.register_attempt(entrant, registration).id);
}

HttpResponse get_attempt(const Call& call) { return attempt_response(call, call.number("attempt")); }

HttpResponse post_timed_solve(const Call& call) {
  const Entrant& entrant = call.submitter();
  const Seed seed = call.contest.referee.start_timed_solve(entrant, call.number("attempt"), call.number("nonce"));
  return json_response({{"seed", seed.hex()}});
}

HttpResponse put_timed_solve(const Call& call) {
  const Entrant& entrant = call.submitter();
  const Digest hash = digest_in("hash", text_at(json_body(call), "hash"));
  const Seconds time =
      call.contest.referee.stop_timed_solve(entrant, call.number("attempt"), call.number("nonce"), hash);
  return json_response({{"seconds", time.count()}});
}

HttpResponse put_root(const Call& call) {
  const Entrant& entrant = call.submitter();
  call.contest.referee.commit(entrant, call.number("attempt"), digest_in("root", text_at(json_body(call), "root")));
  return get_attempt(call);
}

HttpResponse put_solution(const Call& call) {
  const Entrant& entrant = call.submitter();
  call.contest.referee.receive(entrant, call.number("attempt"), call.number("nonce"),
                               parse_branch(call.optional_text("branch").value_or("")), call.request.body);
  call.contest.wake_verifiers();
  return json_response({{"stored", true}});
}

HttpResponse get_receipt(const Call& call) {
  const auto [attempt, results] = call.attempt();
  const Board& board = call.rules().board(attempt.board);
  if (board.kind == BoardKind::judged) return get_final_receipt(call);
  if (!call.is_closed_to_all(board) && !call.is(Role::organiser) && call.entrant().id != attempt.entrant.id)
    throw Refusal{HttpStatus::forbidden, ErrorCode::not_yours,
                  "a receipt holds the solutions, so only its entrant may have it until the board closes"};
  if (!attempt.has_verdict())
    throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                  formatted("attempt {} is {}, so it has no receipt", attempt.id, name_of(attempt.status))};
  return download(receipt_of(attempt, results, board, call.store().folder()), formatted("attempt-{}.tar", attempt.id));
}

}  // namespace

HttpResponse attempt_response(const Call& call, std::int64_t id) {
  Json json;
  const bool is_judged = call.store().read([&](Database& database) {
    const StoredAttempt attempt = attempt_numbered(database, id);
    json = attempt_json(attempt, call.contest.referee.visible_seed(attempt, call.viewer));
    json["results"] = results_json(results_of(database, id));
    for (const auto& [replaced, results] : earlier_results_of(database, id))
      json["history"].push_back({{"replaced", iso_text(replaced)}, {"results", results_json(results)}});
    return call.rules().board(attempt.board).kind == BoardKind::judged;
  });
  if (!is_judged) return json_response(json);
  const EntryView view = view_of_entry(call, id);
  json = attempt_json(view.attempt, std::nullopt);
  json.update(entry_json(view));
  return json_response(json);
}

std::vector<Route> api_routes() {
  return {{"GET", "/api/v1/health", get_health, /*is_open_to_all=*/true},
          {"GET", "/api/v1/openapi.json", get_openapi, /*is_open_to_all=*/true},
          {"GET", "/api/v1/key.pem", get_key, /*is_open_to_all=*/true},
          {"GET", "/api/v1/contest", get_contest},
          {"GET", "/api/v1/boards/{board}", get_board},
          {"GET", "/api/v1/boards/{board}/leaderboard", get_leaderboard},
          {"GET", "/api/v1/boards/{board}/leaderboard.csv", get_leaderboard_csv},
          {"GET", "/api/v1/boards/{board}/attempts", get_attempts},
          {"GET", "/api/v1/boards/{board}/inputs/{input}", get_input},
          {"POST", "/api/v1/boards/{board}/solutions", post_solution},
          {"GET", "/api/v1/boards/{board}/starter", get_starter},
          {"POST", "/api/v1/boards/{board}/entries", post_entry},
          {"POST", "/api/v1/attempts", post_attempt},
          {"POST", "/api/v1/attempts/{attempt}/choice", post_choice},
          {"GET", "/api/v1/attempts/{attempt}/source", get_source},
          {"GET", "/api/v1/attempts/{attempt}", get_attempt},
          {"POST", "/api/v1/attempts/{attempt}/laps/{nonce}", post_timed_solve},
          {"PUT", "/api/v1/attempts/{attempt}/laps/{nonce}", put_timed_solve},
          {"PUT", "/api/v1/attempts/{attempt}/root", put_root},
          {"PUT", "/api/v1/attempts/{attempt}/solutions/{nonce}", put_solution},
          {"GET", "/api/v1/attempts/{attempt}/receipt", get_receipt}};
}

}  // namespace seedjudge::contest
