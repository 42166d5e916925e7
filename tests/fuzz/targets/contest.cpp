#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "contest/organiser/organiser.hpp"
#include "contest/organiser/roster.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/server/router.hpp"
#include "contest/source/source_files.hpp"
#include "contest/worker/job_report.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

constexpr std::string_view path_of_four = "3 4\n1 2\n2 3\n3 4\n";

bool fuzz_contest_file(std::string_view bytes) {
  // An input's name could lead to any file of this machine.
  if (bytes.find('/') != std::string_view::npos) return false;
  static const auto folder = named_file("rules/path.hgr", path_of_four).parent_path();
  return !contest::read_rules(named_file(folder / "contest.ini", bytes)).boards.empty();
}

contest::DataFolder new_contest() {
  named_file("contest/path.hgr", path_of_four);
  contest::DataFolder folder{named_file("contest/contest.ini", R"(requests_per_second = 1000000
attempts_per_day = 200
nonces = 1..4
challenge = hypergraph
[fresh]
track = n_h_edges=128
[path]
track = parts=2
input = path.hgr
[timed]
challenge = transpose
track = family=uniform,n=2
[judged]
kind = judged
track = n_h_edges=128
)")
                                 .parent_path()};
  contest::prepare_folder(folder);
  return folder;
}

/// The real server on a port of this process, but for its verifiers. Its clock stands still. One entrant has attempt 1
/// on the fresh board and attempt 2 on the timed one.
class OwnServer {
 public:
  OwnServer() {
    const auto entrant = store_.read([&](contest::Database& database) { return bearer_of(database, token_).value(); });
    for (const char* board : {"fresh", "timed"}) referee_.register_attempt(entrant, {board, "solver", 1, board});
  }

  /// All that is answered on one connection. TOKEN stands for the entrant's.
  std::string answers_to(std::string requests) const {
    constexpr std::string_view placeholder = "TOKEN";
    for (std::size_t at = 0; (at = requests.find(placeholder, at)) != std::string::npos;)
      requests.replace(at, placeholder.size(), token_);
    const Descriptor connection{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    const std::string url = server_.url();
    const sockaddr_in address{AF_INET, htons(std::stoi(url.substr(url.rfind(':') + 1))), {htonl(INADDR_LOOPBACK)}};
    // libFuzzer's timer interrupts system calls.
    while (connect(connection.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
           errno != EISCONN)
      if (errno != EINTR) throw std::system_error{errno, std::generic_category(), "connecting to the server"};
    send(connection.number(), requests.data(), requests.size(), MSG_NOSIGNAL);
    shutdown(connection.number(), SHUT_WR);
    std::string answers;
    std::array<char, 1 << 16> piece;
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(connection.number(), piece.data(), piece.size()))) > 0;)
      answers.append(piece.data(), count);
    return answers;
  }

 private:
  contest::DataFolder folder_ = new_contest();
  contest::ContestRules rules_ = contest::checked_rules(folder_);
  contest::Store store_{folder_};
  std::string token_ = store_.write([](contest::Database& database) { return issue_token(database, "ada"); });
  contest::Referee referee_{rules_, store_,
                            [start = contest::current_instant()] { return contest::ClockReading{start}; }};
  contest::Router router_{{referee_, [] {}, [](auto&&...) {}}};
  contest::HttpServer server_{{.port = 0}, [this](const auto& request) { return router_.answer(request); }};
};

bool fuzz_requests(std::string_view bytes) {
  static const OwnServer server;
  const std::string answers = server.answers_to(std::string{bytes});
  require(answers.find("HTTP/1.1 500 Internal Server Error\r\n") == std::string::npos,
          "no request is a server's fault");
  return answers.starts_with("HTTP/1.1 200") && answers.find("HTTP/1.1 4") == std::string::npos;
}

bool fuzz_source(std::string_view bytes) {
  constexpr std::int64_t most_bytes = 1 << 14;
  const contest::SourceFiles files = contest::unpack_source(bytes, most_bytes);
  for (const auto& [path, file] : files)
    require(
        !path.starts_with('/') && std::filesystem::path{path}.lexically_normal() == path && !path.starts_with("../"),
        "a path stays in the folder");
  require(hash_of(contest::unpack_source(pack_source(files), most_bytes)) == hash_of(files), "packing keeps the files");
  return true;
}

bool fuzz_roster(std::string_view bytes) {
  const std::vector<contest::RosterRow> roster = contest::read_roster(bytes, "roster");
  for (const contest::RosterRow& row : roster)
    require(contest::checked_name("it", row.name) == row.name, "names are fit");
  return !roster.empty();
}

bool fuzz_statement(std::string_view bytes) {
  const std::string markup = lower_case(contest::read_statement(named_file("statement.md", bytes)).html.markup());
  for (const char* harm : {"<script", "<img", "<style", "href=\"javascript"})
    require(markup.find(harm) == std::string::npos, "a statement stays text");
  return true;
}

bool fuzz_job_report(std::string_view bytes) {
  const Json json = contest::parse_object(bytes);
  if (json.contains("terms")) return contest::order_in(json).nonces > 0;
  if (json.contains("worker")) return !contest::offer_in(json).generators.empty();
  return contest::report_in(json).failure.has_value();
}

const Registration source_target{"contest-source", fuzz_source};
const Registration roster_target{"contest-roster", fuzz_roster};
const Registration statement_target{"contest-statement", fuzz_statement};
const Registration job_report_target{"contest-job", fuzz_job_report};
const Registration contest_file_target{"contest-file", fuzz_contest_file};
const Registration requests_target{"contest-requests", fuzz_requests};

}  // namespace
}  // namespace seedjudge::fuzz
