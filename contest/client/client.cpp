#include "contest/client/client.hpp"

#include <algorithm>
#include <array>
#include <thread>

#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/refusal.hpp"
#include "contest/rules/commitment.hpp"
#include "runs/store/merge.hpp"

namespace seedjudge::contest {
namespace {

const std::string api_root = "/api/v1";

/// Explains a reply that does not come from a contest server, such as a proxy's error page.
std::string foreign_cause(const Query& query, const Reply& reply) {
  if (!reply.redirect.empty()) {
    const std::size_t end = reply.redirect.rfind(api_root + '/');
    return formatted("the server's address redirects to {}{}", printable(reply.redirect.substr(0, end)),
                     end == std::string::npos ? ", which is no contest; does a proxy want you to sign in?"
                                              : "; your token is not sent there unless you give that as --server");
  }
  const std::string status = formatted(" (status {})", reply.status);
  switch (reply.status) {
    case 413:
      return formatted(
          "a proxy in front of the contest refuses the upload{} as too large{}; ask the organiser to raise its limit, "
          "in nginx client_max_body_size",
          query.file.empty() ? "" : formatted(" of {} bytes", std::filesystem::file_size(query.file)), status);
    case 401:
    case 403:
    case 407:
      return "a proxy denies access to the contest" + status;
    case 429:
      return "a proxy limits the rate of requests" + status;
    case 502:
    case 503:
    case 504:
      return "a proxy cannot reach the contest" + status;
    default:
      return formatted("the answer{} is not a seedjudge contest's; is --server the address of its front page?", status);
  }
}

Refusal refusal_in(const Query& query, const Reply& reply) {
  const auto status = static_cast<HttpStatus>(reply.status);
  try {
    const Json json = parse_object(reply.text);
    if (json.contains("format"))
      return {status, code_named(text_at(json, "code")).value_or(ErrorCode::refused),
              "the server says: " + printable(text_at(json, "error"))};
  } catch (const InputError&) {
    // The answer is not our JSON, so it is a proxy's own page.
  }
  const bool from_proxy = std::ranges::count(std::array{401, 403, 407, 413, 429, 502, 503, 504}, reply.status) > 0;
  return {status, from_proxy ? ErrorCode::proxy_refused : ErrorCode::not_a_contest, foreign_cause(query, reply)};
}

/// Whether the same request may succeed soon.
bool is_temporary(const Refusal& refusal) {
  return refusal.status >= HttpStatus::internal_error || refusal.status == HttpStatus::request_timeout ||
         (refusal.status == HttpStatus::too_many_requests && refusal.code != ErrorCode::daily_limit);
}

}  // namespace

Client::Client(const ServerAccess& server, Progress& progress)
    : server_{server}, progress_{progress}, transport_{server} {}

Reply Client::persist(const Query& query, const std::function<void()>& before_each_try) {
  constexpr Seconds longest_pause{2};
  // If the server has never answered, a mistyped address is more likely than an outage.
  constexpr Seconds patience_at_first{3};
  const Seconds patience = reached_ ? server_.patience : std::min(server_.patience, patience_at_first);
  std::optional<Stopwatch> away;
  for (Seconds pause{0.01};; pause = std::min(2 * pause, longest_pause)) {
    before_each_try();
    Reply reply = transport_.send(query);
    std::string cause = reply.text;
    if (reply.status != 0) {
      reached_ = true;
      if (reply.status == static_cast<int>(HttpStatus::ok)) return reply;
      Refusal refusal = refusal_in(query, reply);
      if (!is_temporary(refusal)) throw std::move(refusal);
      cause = refusal.what();
    }
    if (!away) away.emplace();
    if (away->elapsed() >= patience)
      throw MachineError{ErrorCode::server_unreachable, cause + (reached_ ? "; run this again to go on" : "")};
    progress_.update("waiting for the server", away->elapsed() / patience);
    std::this_thread::sleep_for(pause);
  }
}

Json Client::call(const Query& query) {
  const Reply reply = persist(query, [] {});
  if (!reply.text.starts_with('{')) throw InputError{ErrorCode::not_a_contest, foreign_cause(query, reply)};
  return parse_object(reply.text);
}

Json Client::get(const std::string& path) { return call({.path = api_root + path}); }

Json Client::send(Method method, const std::string& path, const Json& body) {
  return call({.method = method == Method::put ? "PUT" : "POST", .path = api_root + path, .json = line_of(body)});
}

Json Client::upload(Method method, const std::string& path, const std::filesystem::path& file) {
  return call({.method = method == Method::put ? "PUT" : "POST", .path = api_root + path, .file = file});
}

void Client::download(const std::string& path, const std::filesystem::path& file) {
  // A receipt is an archive already.
  const bool is_archive = lower_case(file.extension().native()) == ".tar";
  std::optional<OutputFile> output;
  persist({.path = api_root + path, .sink = [&](std::string_view piece) { output->write(piece); }},
          [&] { output.emplace(file, is_archive ? OutputFile::Compress::never : OutputFile::Compress::by_name); });
  output->commit();
}

void Client::fetch_input(const std::string& path, const Digest& hash, const std::filesystem::path& file) {
  if (exists(file) && hash_file(file) == hash) return;
  make_folder(file.parent_path());
  // It is downloaded under another name, because a name that ends in .gz would have it compressed again.
  const TemporaryFolder scratch{file.parent_path()};
  download(path, scratch.path() / "download");
  if (hash_file(scratch.path() / "download") != hash)
    throw InputError{ErrorCode::checksum_mismatch,
                     formatted("{} is not the file that the server announced", file.native())};
  rename(scratch.path() / "download", file);
}

Json Client::await_end(Json attempt) {
  constexpr Seconds longest_pause{1};
  bool has_warned = false;
  for (Seconds pause{0.02}; !attempt.contains("finished"); pause = std::min(1.2 * pause, longest_pause)) {
    if (attempt.value("lacks_worker", false) && pause == longest_pause && !std::exchange(has_warned, true))
      progress_.warn("no worker for this board is running just now; your entry stays in the queue if you stop waiting");
    progress_.update(attempt.contains("place") ? formatted("number {} in the queue", integer_at(attempt, "place"))
                                               : "awaiting the verdict",
                     0);
    std::this_thread::sleep_for(pause);
    attempt = get(formatted("/attempts/{}", integer_at(attempt, "id")));
  }
  return attempt;
}

void Client::save_receipt(std::int64_t attempt, const std::filesystem::path& file) {
  const std::string path = formatted("/attempts/{}/receipt", attempt);
  if (std::error_code ignored; is_regular_file(file, ignored)) {
    const TemporaryFolder scratch{absolute(file).parent_path()};
    download(path, scratch.path() / "receipt.tar");
    runs::require_no_loss(file, runs::StoredRun{scratch.path() / "receipt.tar"});
  }
  download(path, file);
}

}  // namespace seedjudge::contest
