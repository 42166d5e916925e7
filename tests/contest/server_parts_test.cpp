#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <latch>

#include "challenges/registry.hpp"
#include "contest/http/acceptor.hpp"
#include "contest/server/rate_limit.hpp"
#include "contest/server/verifier_process.hpp"

namespace seedjudge::contest {
namespace {

using namespace std::chrono_literals;

/// An acceptor for three on a loopback port. Its threads stay busy to the end, even those whose peers it has dropped.
class FullHouse {
 public:
  FullHouse() {
    Descriptor listener{socket(AF_INET, SOCK_STREAM, 0)};
    socklen_t size = sizeof address_;
    if (bind(listener.number(), address(), size) != 0 || getsockname(listener.number(), address(), &size) != 0)
      throw_file_error("listen on", "a loopback port");
    acceptor_.emplace(std::move(listener), /*most_peers=*/3, [this](Peer& peer) {
      peer.awaited_since = std::chrono::steady_clock::time_point{next_awaited_since_.load()};
      peer.uploading = next_uploads_.load();
      latest_socket_ = peer.socket.number();
      send(peer.socket.number(), "!", 1, MSG_NOSIGNAL);
      closing_.wait();
    });
  }
  ~FullHouse() { closing_.count_down(); }

  /// Returns once the newcomer has been greeted, and so after anyone was dropped for them.
  void arrive(std::chrono::seconds awaited_since, bool uploads = false) {
    next_awaited_since_ = awaited_since;
    next_uploads_ = uploads;
    const int guest = guests_.emplace_back(socket(AF_INET, SOCK_STREAM, 0)).number();
    char greeting = 0;
    if (connect(guest, address(), sizeof address_) != 0 || recv(guest, &greeting, 1, 0) != 1)
      throw std::runtime_error{"a newcomer was not greeted"};
    sockets_.push_back(latest_socket_);
  }
  /// In the order of arrival: x for each who was dropped, and a dot for the others.
  [[nodiscard]] std::string dropped() const {
    std::string marks;
    char byte = 0;
    for (const int socket : sockets_) marks += recv(socket, &byte, 1, MSG_DONTWAIT) == 0 ? 'x' : '.';
    return marks;
  }

 private:
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::vector<Descriptor> guests_;
  std::vector<int> sockets_;  ///< The acceptor's ends, where a shutdown shows at once.
  std::atomic<int> latest_socket_ = -1;
  std::atomic<std::chrono::seconds> next_awaited_since_;
  std::atomic<bool> next_uploads_ = false;
  std::latch closing_{1};
  std::optional<Acceptor> acceptor_;
};

TEST(ContestAcceptor, DropsAnotherPeerForEachNewcomerTheLongestAwaitedFirst) {
  FullHouse house;
  for (const auto since : {3s, 1s, 2s}) house.arrive(since);
  EXPECT_EQ(house.dropped(), "...");
  house.arrive(4s);
  EXPECT_EQ(house.dropped(), ".x..");
  house.arrive(5s);
  EXPECT_EQ(house.dropped(), ".xx..");
}

TEST(ContestAcceptor, DropsAnUploaderOnlyWhenAllAreUploading) {
  FullHouse house;
  house.arrive(1s, /*uploads=*/true);
  house.arrive(2s, /*uploads=*/true);
  house.arrive(3s);
  house.arrive(4s, /*uploads=*/true);
  EXPECT_EQ(house.dropped(), "..x.");
  house.arrive(5s);
  EXPECT_EQ(house.dropped(), "x.x..");
}

TEST(ContestRateLimit, AllowsABurstAndThenTheRateToEachClient) {
  RateLimit limit{2};
  const auto admitted = [&](const std::string& client, std::chrono::seconds time) {
    int count = 0;
    while (limit.admits(client, RateLimit::Time{time})) ++count;
    return count;
  };
  EXPECT_EQ(admitted("one", 100s), 20);
  EXPECT_EQ(admitted("two", 100s), 20);
  EXPECT_EQ(admitted("one", 103s), 6);
  EXPECT_EQ(admitted("one", 999s), 20);
}

TEST(ContestVerifier, ReportsAProcessThatCrashesOrHangsAndStartsAnother) {
  const InstanceRequest instance{find_challenge("hypergraph")};
  VerifierProcess crashing{{"/bin/sh", "-c", "read line; kill -9 $$"}};
  for (int time = 0; time < 2; ++time)
    EXPECT_EQ(std::get<std::string>(crashing.verify(instance, "file", 60s, {})), "it was ended by signal 9");
  VerifierProcess hanging{{"/bin/sh", "-c", "read line; read never"}};
  EXPECT_EQ(std::get<std::string>(hanging.verify(instance, "file", 10ms, {})), "it ran past the board's time limit");
}

}  // namespace
}  // namespace seedjudge::contest
