#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "arena/contest/store/upload.hpp"
#include "common/descriptor.hpp"

struct ssl_st;
struct ssl_ctx_st;

namespace seedjudge::contest {

inline constexpr std::size_t max_head_bytes = 16 << 10;

/// A client's socket, plain or TLS, that never waits for long. A client has 30 seconds in hand, and earns them back at
/// one for each 4 KiB that it sends or takes.
class Connection {
 public:
  /// `tls` may be null.
  Connection(int socket, ssl_ctx_st* tls);

  /// The next request's line and headers. Empty if the client has left or is too slow. If they are too long, it gives
  /// what has come so far, which is more than `max_head_bytes`.
  std::string read_head();
  /// Says whether they all came.
  bool read(std::int64_t bytes, const Sink& sink);
  bool write(std::string_view bytes);
  /// Drops what the client still sends for a while. Closing at once would reset the connection and lose our answer.
  void linger();

 private:
  bool fill();
  /// Of one read or write that makes progress. Zero if there will be none.
  std::size_t transfer(bool reading, char* bytes, std::size_t size);

  int socket_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  std::string unread_;
  std::chrono::steady_clock::time_point deadline_;
};

}  // namespace seedjudge::contest
