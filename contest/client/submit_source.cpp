#include "contest/client/submit_source.hpp"

#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "contest/client/report.hpp"
#include "contest/http/url.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/entrants.hpp"

namespace seedjudge::contest {
namespace {

bool wants_only_receipt(const SubmitJob& job) {
  return job.receipt && !job.chosen && !job.solver.name && !job.solver.command;
}

void check_source_job(const SubmitJob& job) {
  const SolverRequest& solver = job.solver;
  if (job.chosen && (solver.name || solver.command))
    throw InputError{ErrorCode::conflicting_options,
                     "--choose names an attempt that you have sent, so it takes no solver"};
  if (job.solution || (!job.chosen && !wants_only_receipt(job) && !names_folder(solver.name.value_or(""))))
    throw InputError{ErrorCode::wrong_kind, formatted("board {} runs your own source, so give a solver folder with "
                                                      "--solver ./DIR; its page has one to start from",
                                                      job.board)};
  if (job.nonces || job.nonce || job.folder || solver.limits.time || solver.limits.memory ||
      !solver.isolation.shared.empty())
    throw InputError{
        ErrorCode::wrong_kind,
        formatted("board {} is judged on the organiser's terms, so it takes no nonces, limits, --share or --out",
                  job.board)};
}

/// The folder's name, and enough of its hash to tell versions apart.
std::string name_after_folder(const std::filesystem::path& folder, const SourceFiles& files) {
  constexpr std::size_t digits = 6;
  const std::string own = std::filesystem::canonical(folder).filename();
  return formatted("{} {}", own.size() + digits < max_name_bytes ? own : "solver",
                   hash_of(files).hex().substr(0, digits));
}

Json send_source(const SubmitJob& job, Client& client, const Json& board) {
  const std::filesystem::path folder = job.solver.name.value();
  std::ignore = manifest_in(folder, text_at(board, "challenge"));
  std::vector<std::filesystem::path> hidden;
  for (const auto& own : {job.token_file, job.receipt})
    if (own) hidden.push_back(*own);
  const SourceFiles files = read_source(folder, std::min(integer_at(board, "max_source"), max_source_bytes), hidden);
  const TemporaryFolder scratch;
  write_file(scratch.path() / "source", pack_source(files));

  std::string path =
      formatted("/boards/{}/entries?solver={}", url_encoded(job.board),
                url_encoded(checked_name("--name", job.name.value_or(name_after_folder(folder, files)))));
  for (const auto& [key, value] : job.solver.settings.values())
    path += formatted("&set.{}={}", url_encoded(key), url_encoded(value));
  return client.upload(Client::Method::post, path, scratch.path() / "source");
}

Json own_finalist(const SubmitJob& job, Client& client) {
  const Json entrant = client.get("/contest").value("entrant", Json{});
  const Json leaderboard = client.get(formatted("/boards/{}/leaderboard", url_encoded(job.board)));
  for (const Json& standing : leaderboard.value("final", Json::object()).value("standings", Json::array()))
    if (standing.at("entrant") == entrant)
      return client.get(formatted("/attempts/{}", integer_at(standing, "latest_attempt")));
  throw InputError{ErrorCode::no_verdict,
                   formatted("you have no place in a final round of board {}, and so no receipt", job.board)};
}

}  // namespace

SubmitReport submit_source(const SubmitJob& job, Client& client, const Json& board, Progress& progress) {
  check_source_job(job);
  if (job.chosen && text_at(client.get(formatted("/attempts/{}", *job.chosen)), "board") != text_at(board, "name"))
    throw InputError{ErrorCode::no_such_attempt, formatted("attempt {} is not on board {}", *job.chosen, job.board)};
  Json attempt = job.chosen
                     ? client.send(Client::Method::post, formatted("/attempts/{}/choice", *job.chosen), Json::object())
                 : wants_only_receipt(job) ? own_finalist(job, client)
                                           : send_source(job, client, board);
  if (job.waits) attempt = client.await_end(attempt);
  if (job.receipt && attempt.value("has_receipt", false))
    client.save_receipt(integer_at(attempt, "id"), *job.receipt);
  else if (job.receipt)
    progress.warn(
        "there is no receipt: an entry gets one from a final round on generated instances, once no extension runs");
  SubmitReport report = submit_report(job.server.url, board, {attempt},
                                      client.get(formatted("/boards/{}/leaderboard", url_encoded(job.board))));
  report.failed &= job.solver.name.has_value();
  return report;
}

}  // namespace seedjudge::contest
