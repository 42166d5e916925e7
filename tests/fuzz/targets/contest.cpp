#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "contest/organiser/organiser.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/server/router.hpp"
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
    for (const contest::Board& board : rules_.boards) standings_.try_emplace(board.name, board, store_);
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
  std::map<std::string, contest::Standings> standings_;
  contest::Router router_{{referee_, standings_, [] {}}};
  contest::HttpServer server_{{.port = 0}, [this](const auto& request) { return router_.answer(request); }};
};

bool fuzz_requests(std::string_view bytes) {
  static const OwnServer server;
  const std::string answers = server.answers_to(std::string{bytes});
  require(answers.find("HTTP/1.1 500 Internal Server Error\r\n") == std::string::npos,
          "no request is a server's fault");
  return answers.starts_with("HTTP/1.1 200") && answers.find("HTTP/1.1 4") == std::string::npos;
}

const Registration contest_file_target{"contest-file", fuzz_contest_file};
const Registration requests_target{"contest-requests", fuzz_requests};

}  // namespace
}  // namespace seedjudge::fuzz
