#include "arena/contest/server/connection.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>

namespace seedjudge::contest {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::chrono::seconds time_in_hand{30};
constexpr auto time_per_byte = std::chrono::nanoseconds{std::chrono::seconds{1}} / 4096;

}  // namespace

Connection::Connection(int socket, ssl_ctx_st* tls)
    : socket_{socket}, tls_{tls != nullptr ? SSL_new(tls) : nullptr, SSL_free} {
  if (tls == nullptr) return;
  if (!tls_ || SSL_set_fd(tls_.get(), socket) != 1) throw std::bad_alloc{};
  SSL_set_accept_state(tls_.get());
}

std::size_t Connection::transfer(bool reading, char* bytes, std::size_t size) {
  while (SteadyClock::now() < deadline_) {
    ssize_t count = 0;
    pollfd waiting{socket_, static_cast<short>(reading ? POLLIN : POLLOUT), 0};
    bool blocked = false;
    if (tls_) {
      ERR_clear_error();
      count = reading ? SSL_read(tls_.get(), bytes, size) : SSL_write(tls_.get(), bytes, size);
      const int need = SSL_get_error(tls_.get(), count);
      blocked = need == SSL_ERROR_WANT_READ || need == SSL_ERROR_WANT_WRITE;
      waiting.events = need == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else {
      count = reading ? recv(socket_, bytes, size, 0) : send(socket_, bytes, size, MSG_NOSIGNAL);
      blocked = count < 0 && (errno == EAGAIN || errno == EINTR);
    }
    if (count > 0) {
      deadline_ = std::min(deadline_ + count * time_per_byte, SteadyClock::now() + time_in_hand);
      return count;
    }
    if (!blocked) break;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - SteadyClock::now());
    poll(&waiting, 1, std::max<int>(left.count(), 0));
  }
  return 0;
}

bool Connection::fill() {
  std::array<char, 1 << 16> piece;
  const std::size_t count = transfer(/*reading=*/true, piece.data(), piece.size());
  unread_.append(piece.data(), count);
  return count > 0;
}

std::string Connection::read_head() {
  constexpr std::string_view blank_line = "\r\n\r\n";
  deadline_ = SteadyClock::now() + time_in_hand;
  std::size_t end = 0;
  while ((end = unread_.find(blank_line)) == std::string::npos) {
    if (unread_.size() > max_head_bytes) return std::exchange(unread_, {});
    if (!fill()) return {};
  }
  std::string head = unread_.substr(0, end + blank_line.size());
  unread_.erase(0, head.size());
  return head;
}

bool Connection::read(std::int64_t bytes, const Sink& sink) {
  deadline_ = SteadyClock::now() + time_in_hand;
  while (bytes > 0) {
    if (unread_.empty() && !fill()) return false;
    const std::string_view piece = std::string_view{unread_}.substr(0, bytes);
    sink(piece);
    bytes -= std::ssize(piece);
    unread_.erase(0, piece.size());
  }
  return true;
}

bool Connection::write(std::string_view bytes) {
  deadline_ = SteadyClock::now() + time_in_hand;
  while (!bytes.empty()) {
    const std::size_t count = transfer(/*reading=*/false, const_cast<char*>(bytes.data()), bytes.size());
    if (count == 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

void Connection::linger() {
  constexpr std::chrono::seconds longest{10};
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  shutdown(socket_, SHUT_WR);
  const auto end = SteadyClock::now() + longest;
  for (deadline_ = end; fill(); deadline_ = end) unread_.clear();
}

}  // namespace seedjudge::contest
