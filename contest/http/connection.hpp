#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <chrono>
#include <optional>
#include <string>

#include "contest/store/upload.hpp"

namespace seedjudge::contest {

inline constexpr std::size_t max_head_bytes = 16 << 10;

/// A client's socket as a synchronous Asio stream with a timeout, which Asio's own lack. A client has a budget of 30
/// seconds, and earns one second back for each 4 KiB that it sends or receives.
class PacedSocket {
 public:
  // What Asio's TLS asks of the stream beneath it.
  using lowest_layer_type = PacedSocket;
  using executor_type = boost::asio::io_context::executor_type;
  PacedSocket& lowest_layer() { return *this; }
  executor_type get_executor() { return context_.get_executor(); }

  PacedSocket(int socket, boost::asio::io_context& context) : socket_{socket}, context_{context} {}

  /// Resets the client's time budget to the full 30 seconds.
  void renew();
  /// Discards what the client still sends, for a limited time. Closing at once would reset the connection and lose our
  /// response.
  void linger();

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, boost::system::error_code& error) {
    const boost::asio::mutable_buffer first = *boost::asio::buffer_sequence_begin(buffers);
    return transfer(/*reading=*/true, first.data(), first.size(), error);
  }
  template <class Buffers>
  std::size_t write_some(const Buffers& buffers, boost::system::error_code& error) {
    const boost::asio::const_buffer first = *boost::asio::buffer_sequence_begin(buffers);
    return transfer(/*reading=*/false, const_cast<void*>(first.data()), first.size(), error);
  }

 private:
  std::size_t transfer(bool reading, void* bytes, std::size_t size, boost::system::error_code& error);

  int socket_;
  boost::asio::io_context& context_;
  std::chrono::steady_clock::time_point deadline_;
};

/// The bytes of a client's requests and of our responses, plain or over TLS.
class Connection {
 public:
  /// `tls` may be null.
  Connection(int socket, boost::asio::io_context& context, boost::asio::ssl::context* tls);

  /// The next request's line and headers, or the first `max_head_bytes` of them. Empty if the client has left or is
  /// too slow.
  std::string read_head();
  /// These two return whether all the bytes were transferred.
  bool read(std::int64_t bytes, const Sink& sink);
  bool write(std::string_view bytes);
  void close();

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, boost::system::error_code& error) {
    return tls_ ? tls_->read_some(buffers, error) : socket_.read_some(buffers, error);
  }

 private:
  PacedSocket socket_;
  std::optional<boost::asio::ssl::stream<PacedSocket&>> tls_;
  std::string unread_;
  boost::system::error_code error_;  ///< After the first error, nothing more is read or written.
};

}  // namespace seedjudge::contest
