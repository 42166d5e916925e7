#include <algorithm>

#include "common/text/format.hpp"
#include "contest/organiser/signing_key.hpp"
#include "contest/referee/receipt.hpp"
#include "contest/server/routes.hpp"
#include "contest/store/queue.hpp"
#include "contest/web/assets.hpp"
#include "contest/web/documents.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::int64_t max_json_bytes = 16 << 10;
constexpr std::int64_t attempts_per_answer = 100;

HttpResponse json_response(const Json& fields) { return {.text = document_of(fields)}; }

Json json_body(const Call& call) {
  if (call.request.body.bytes > max_json_bytes)
    throw Refusal{HttpStatus::too_large, ErrorCode::too_large,
                  formatted("the JSON is past the limit of {} bytes", max_json_bytes)};
  std::string text;
  call.request.body.read([&](std::string_view piece) { text += piece; });
  return parse_object(text);
}

HttpResponse download(const std::filesystem::path& file, const std::string& name) {
  return {.type = "application/octet-stream",
          .file = file,
          .headers = {{"Content-Disposition", formatted("attachment; filename=\"{}\"", name)}}};
}

HttpResponse attempt_response(const Call& call, std::int64_t id) {
  const Referee& referee = call.contest.referee;
  return json_response(referee.store().read([&](Database& database) {
    const StoredAttempt attempt = attempt_numbered(database, id);
    Json json = attempt_json(attempt, referee.visible_seed(attempt, call.viewer));
    json["results"] = results_json(results_of(database, id));
    return json;
  }));
}

HttpResponse get_health(const Call& call) {
  return json_response({{"status", "ok"}, {"queued", call.contest.referee.store().read(queue_length)}});
}

HttpResponse get_openapi(const Call& /*call*/) { return {.text = std::string{assets::openapi_json}}; }

HttpResponse get_key(const Call& call) {
  return {.type = "text/plain", .text = public_key_of(call.contest.referee.store().folder())};
}

HttpResponse get_contest(const Call& call) {
  const Referee& referee = call.contest.referee;
  Json json{{"title", referee.rules().title}, {"now", iso_text(referee.now())}};
  if (call.viewer) json["entrant"] = call.viewer->name;
  for (const Board& board : referee.rules().boards)
    json["boards"].push_back(board_json(call.in_force(board), call.phase(board)));
  return json_response(json);
}

HttpResponse get_board(const Call& call) {
  return json_response(board_json(call.in_force(call.board()), call.phase(call.board())));
}

HttpResponse get_leaderboard(const Call& call) {
  const auto leaderboard = call.leaderboard(call.board());
  return {.shared_text =
              leaderboard->rendered("json", [&] { return document_of(leaderboard_json(call.board(), *leaderboard)); })};
}

HttpResponse get_leaderboard_csv(const Call& call) {
  const auto leaderboard = call.leaderboard(call.board());
  return {.type = "text/csv; charset=utf-8",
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
  if (call.phase(board) == Phase::upcoming || index >= std::ssize(board.inputs))
    throw Refusal{HttpStatus::not_found, ErrorCode::no_such_input,
                  formatted("board {} offers no input {}", board.name, index)};
  return download(board.inputs[index].file, board.input_name(index));
}

HttpResponse post_solution(const Call& call) {
  const Entrant& entrant = call.entrant();
  FixedSolution solution{call.text("board"), call.text("solver"), call.optional_number("nonce").value_or(0)};
  if (const auto hash = call.optional_text("hash")) solution.hash = digest_in("hash", *hash);
  const std::int64_t id = call.contest.referee.receive(entrant, solution, call.request.body);
  call.contest.wake_verifiers();
  return attempt_response(call, id);
}

HttpResponse post_attempt(const Call& call) {
  const Entrant& entrant = call.entrant();
  const Json body = json_body(call);
  const AttemptRequest registration{text_at(body, "board"), text_at(body, "solver"), integer_at(body, "nonces"),
                                    text_at(body, "key")};
  return attempt_response(call, call.contest.referee.register_attempt(entrant, registration).id);
}

HttpResponse get_attempt(const Call& call) { return attempt_response(call, call.number("attempt")); }

HttpResponse post_timed_solve(const Call& call) {
  const Entrant& entrant = call.entrant();
  const Seed seed = call.contest.referee.start_timed_solve(entrant, call.number("attempt"), call.number("nonce"));
  return json_response({{"seed", seed.hex()}});
}

HttpResponse put_timed_solve(const Call& call) {
  const Entrant& entrant = call.entrant();
  const Digest hash = digest_in("hash", text_at(json_body(call), "hash"));
  const Seconds time =
      call.contest.referee.stop_timed_solve(entrant, call.number("attempt"), call.number("nonce"), hash);
  return json_response({{"seconds", time.count()}});
}

HttpResponse put_root(const Call& call) {
  const Entrant& entrant = call.entrant();
  call.contest.referee.commit(entrant, call.number("attempt"), digest_in("root", text_at(json_body(call), "root")));
  return get_attempt(call);
}

HttpResponse put_solution(const Call& call) {
  const Entrant& entrant = call.entrant();
  call.contest.referee.receive(entrant, call.number("attempt"), call.number("nonce"),
                               parse_branch(call.optional_text("branch").value_or("")), call.request.body);
  call.contest.wake_verifiers();
  return json_response({{"stored", true}});
}

HttpResponse get_receipt(const Call& call) {
  const auto [attempt, results] = call.attempt();
  const Board& board = call.contest.referee.board(attempt.board);
  if (call.phase(board) != Phase::closed && call.entrant().id != attempt.entrant.id)
    throw Refusal{HttpStatus::forbidden, ErrorCode::not_yours,
                  "a receipt holds the solutions, so only its entrant may have it until the board closes"};
  if (!attempt.has_verdict())
    throw Refusal{HttpStatus::conflict, ErrorCode::no_verdict,
                  formatted("attempt {} is {}, so it has no receipt", attempt.id, name_of(attempt.status))};
  return download(receipt_of(attempt, results, board, call.contest.referee.store().folder()),
                  formatted("attempt-{}.tar", attempt.id));
}

}  // namespace

std::vector<Route> api_routes() {
  return {{"GET", "/api/v1/health", get_health},
          {"GET", "/api/v1/openapi.json", get_openapi},
          {"GET", "/api/v1/key.pem", get_key},
          {"GET", "/api/v1/contest", get_contest},
          {"GET", "/api/v1/boards/{board}", get_board},
          {"GET", "/api/v1/boards/{board}/leaderboard", get_leaderboard},
          {"GET", "/api/v1/boards/{board}/leaderboard.csv", get_leaderboard_csv},
          {"GET", "/api/v1/boards/{board}/attempts", get_attempts},
          {"GET", "/api/v1/boards/{board}/inputs/{input}", get_input},
          {"POST", "/api/v1/boards/{board}/solutions", post_solution},
          {"POST", "/api/v1/attempts", post_attempt},
          {"GET", "/api/v1/attempts/{attempt}", get_attempt},
          {"POST", "/api/v1/attempts/{attempt}/laps/{nonce}", post_timed_solve},
          {"PUT", "/api/v1/attempts/{attempt}/laps/{nonce}", put_timed_solve},
          {"PUT", "/api/v1/attempts/{attempt}/root", put_root},
          {"PUT", "/api/v1/attempts/{attempt}/solutions/{nonce}", put_solution},
          {"GET", "/api/v1/attempts/{attempt}/receipt", get_receipt}};
}

}  // namespace seedjudge::contest
