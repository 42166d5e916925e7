#include "contest/http/acceptor.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <list>
#include <tuple>

#include "contest/server/log.hpp"

namespace seedjudge::contest {
namespace {

constexpr rlim_t descriptors_per_peer = 2;  ///< A socket and a file.
constexpr rlim_t other_descriptors = 100;

/// A peer and the thread that serves them.
class Conversation {
 public:
  Conversation(Descriptor socket, std::string address, const Acceptor::Converse& converse)
      : peer_{std::move(socket), std::move(address)} {
    try {
      thread_ = std::jthread{[this, &converse] { hold(converse); }};
    } catch (const std::system_error& error) {
      log(error);
      over_ = true;
    }
  }
  ~Conversation() { hang_up(); }

  [[nodiscard]] bool is_over() const { return over_; }
  [[nodiscard]] bool was_dropped() const { return dropped_; }
  /// The peer with the smallest value is dropped first.
  [[nodiscard]] auto claim() const { return std::tuple{dropped_, peer_.uploading.load(), peer_.awaited_since.load()}; }

  void drop() {
    dropped_ = true;
    hang_up();
  }

 private:
  void hold(const Acceptor::Converse& converse) {
    try {
      converse(peer_);
    } catch (const std::exception& error) {
      log(error);
    }
    hang_up();
    over_ = true;
  }
  void hang_up() const { shutdown(peer_.socket.number(), SHUT_RDWR); }
  void log(const std::exception& error) const { log_line({{"address", peer_.address}, {"error", error.what()}}); }

  Peer peer_;
  bool dropped_ = false;  ///< Its thread may still be busy with a request.
  std::atomic<bool> over_ = false;
  std::jthread thread_;
};

void make_room(std::list<Conversation>& conversations, std::size_t most) {
  if (static_cast<std::size_t>(std::ranges::count(conversations, false, &Conversation::was_dropped)) >= most)
    std::ranges::min_element(conversations, {}, &Conversation::claim)->drop();
}

/// Returns the socket and the peer's address. The descriptor is empty if no connection is waiting.
std::pair<Descriptor, std::string> accept_one(const Descriptor& listener) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* peer = reinterpret_cast<sockaddr*>(&storage);
  Descriptor socket{accept4(listener.number(), peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC)};
  if (!socket) return {};
  constexpr int yes = 1;
  setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  std::array<char, NI_MAXHOST> address{};
  getnameinfo(peer, size, address.data(), address.size(), nullptr, 0, NI_NUMERICHOST);
  return {std::move(socket), address.data()};
}

}  // namespace

Acceptor::Acceptor(Descriptor listener, std::size_t most_peers, Converse converse)
    : listener_{std::move(listener)}, most_peers_{most_peers}, converse_{std::move(converse)} {
  fcntl(listener_.number(), F_SETFD, FD_CLOEXEC);
  fcntl(listener_.number(), F_SETFL, O_NONBLOCK);
  listen(listener_.number(), SOMAXCONN);
  thread_ = std::jthread{[this](const std::stop_token& stop) { accept_until(stop); }};
}

void Acceptor::accept_until(const std::stop_token& stop) const {
  constexpr int poll_milliseconds = 50;
  for (std::list<Conversation> conversations; !stop.stop_requested();) {
    pollfd waiting{listener_.number(), POLLIN, 0};
    poll(&waiting, 1, poll_milliseconds);
    conversations.remove_if(std::mem_fn(&Conversation::is_over));
    auto [socket, address] = accept_one(listener_);
    if (!socket) continue;
    make_room(conversations, most_peers_);
    conversations.emplace_back(std::move(socket), std::move(address), converse_);
  }
}

std::size_t descriptors_for(std::size_t peers) { return descriptors_per_peer * peers + other_descriptors; }

std::size_t affordable_peers(std::size_t wanted) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);

  return std::min(wanted, (std::max(files.rlim_cur, 2 * other_descriptors) - other_descriptors) / descriptors_per_peer);
}

}  // namespace seedjudge::contest
