#include "contest/http/connection.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

namespace seedjudge::contest {
namespace {

namespace asio = boost::asio;
using SteadyClock = std::chrono::steady_clock;
using Piece = std::array<char, 1 << 16>;

constexpr std::chrono::seconds time_in_hand{30};
constexpr auto time_per_byte = std::chrono::nanoseconds{std::chrono::seconds{1}} / 4096;

}  // namespace

void PacedSocket::renew() { deadline_ = SteadyClock::now() + time_in_hand; }

std::size_t PacedSocket::transfer(bool reading, void* bytes, std::size_t size, boost::system::error_code& error) {
  error = {};
  while (size > 0 && !error) {
    const ssize_t count = reading ? recv(socket_, bytes, size, 0) : send(socket_, bytes, size, MSG_NOSIGNAL);
    if (count > 0) {
      deadline_ = std::min(deadline_ + count * time_per_byte, SteadyClock::now() + time_in_hand);
      return count;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      error = asio::error::eof;
    } else if (const auto left = deadline_ - SteadyClock::now(); left.count() > 0) {
      pollfd waiting{socket_, static_cast<short>(reading ? POLLIN : POLLOUT), 0};
      poll(&waiting, 1, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(left).count()));
    } else {
      error = asio::error::timed_out;
    }
  }
  return 0;
}

void PacedSocket::linger() {
  constexpr std::chrono::seconds longest{10};
  shutdown(socket_, SHUT_WR);
  Piece dropped;
  boost::system::error_code error;
  for (const auto end = SteadyClock::now() + longest; !error && SteadyClock::now() < end;) {
    deadline_ = end;
    read_some(asio::buffer(dropped), error);
  }
}

Connection::Connection(int socket, asio::io_context& context, asio::ssl::context* tls) : socket_{socket, context} {
  if (tls == nullptr) return;
  socket_.renew();
  tls_.emplace(socket_, *tls).handshake(asio::ssl::stream_base::server, error_);
}

std::string Connection::read_head() {
  if (error_) return {};
  socket_.renew();
  boost::system::error_code error;
  const std::size_t size = asio::read_until(*this, asio::dynamic_buffer(unread_, max_head_bytes), "\r\n\r\n", error);
  if (error == asio::error::not_found) return std::exchange(unread_, {});
  error_ = error;
  std::string head = unread_.substr(0, size);
  unread_.erase(0, size);
  return head;
}

bool Connection::read(std::int64_t bytes, const Sink& sink) {
  const std::string early = unread_.substr(0, bytes);
  unread_.erase(0, early.size());
  sink(early);
  socket_.renew();
  Piece piece;
  // A read error is not stored in `error_`, so that the client can still be sent an error response.
  boost::system::error_code error = error_;
  for (bytes -= std::ssize(early); bytes > 0 && !error;) {
    const std::size_t count = read_some(asio::buffer(piece, bytes), error);
    sink({piece.data(), count});
    bytes -= static_cast<std::int64_t>(count);
  }
  return bytes == 0;
}

bool Connection::write(std::string_view bytes) {
  if (error_) return false;
  socket_.renew();
  const asio::const_buffer buffer{bytes.data(), bytes.size()};
  tls_ ? asio::write(*tls_, buffer, error_) : asio::write(socket_, buffer, error_);
  return !error_;
}

void Connection::close() {
  if (error_) return;
  if (tls_) {
    // This does not wait for the client to close too, as it may be in the middle of sending a body.
    SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);
    tls_->shutdown(error_);
  }
  socket_.linger();
}

}  // namespace seedjudge::contest
