#include "arena/contest/server/http.hpp"

#include <httplib.h>

#include "arena/contest/file_provider.hpp"
#include "arena/contest/server/acceptor.hpp"
#include "arena/contest/server/connection.hpp"
#include "arena/contest/server/log.hpp"
#include "common/clock.hpp"
#include "common/text.hpp"
#include "common/user_text.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::size_t max_connections = 1000;
/// Smaller pieces of a response are gathered, and leave together.
constexpr std::size_t gathered_bytes = 16 << 10;

/// We serve whole bodies, as they are. Ranges could multiply one, and Brotli takes a hundred times as long as a page.
std::string without_costly_headers(std::string_view head) {
  std::string kept;
  while (!head.empty()) {
    // The library ends a line at any line feed.
    const std::string_view line = head.substr(0, std::min(head.find('\n'), head.size() - 1) + 1);
    head.remove_prefix(line.size());
    const std::string name = lower_case(trim(line.substr(0, line.find(':'))));
    if (name != "range" && name != "accept-encoding") kept += line;
  }
  return kept;
}

/// One request and its response. The library can read the head alone.
class Exchange final : public httplib::Stream {
 public:
  Exchange(Connection& over, Peer& with, const std::string& head) : connection{over}, peer{with}, head_{head} {}

  // NOLINTBEGIN(modernize-use-override): which of these the base class has depends on the library's version.
  ssize_t read(char* bytes, std::size_t size) {
    const std::size_t count = head_.copy(bytes, size);
    head_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t size) {
    if (size < gathered_bytes)
      unsent_.append(bytes, size);
    else if (!flush() || !connection.write({bytes, size}))
      return -1;
    return static_cast<ssize_t>(size);
  }
  [[nodiscard]] bool is_readable() const { return true; }
  [[nodiscard]] bool is_writable() const { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
  [[nodiscard]] socket_t socket() const { return INVALID_SOCKET; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  [[nodiscard]] time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)

  bool flush() { return connection.write(std::exchange(unsent_, {})); }

  Connection& connection;
  Peer& peer;
  /// Unless the request was read to its end, what follows on the connection is not another one.
  bool read_whole = false;
  Json logged;

 private:
  std::string_view head_;
  std::string unsent_;
};

/// The library's handlers are not given the stream.
thread_local Exchange* current_exchange = nullptr;

std::int64_t announced_bytes(const httplib::Request& request) {
  if (request.has_header("Transfer-Encoding"))
    throw Refusal{HttpStatus::length_required, "length_required", "send a Content-Length, and no Transfer-Encoding"};
  if (request.has_header("Content-Encoding"))
    throw Refusal{HttpStatus::unsupported_encoding, "unsupported_encoding",
                  "send no Content-Encoding; a solution that is a gzip file is known by its content"};
  if (!request.has_header("Content-Length")) return 0;
  const std::int64_t bytes = parse_number<std::int64_t>(request.get_header_value("Content-Length")).value_or(-1);
  if (bytes < 0 || request.get_header_value_count("Content-Length") > 1)
    throw Refusal{HttpStatus::bad_request, "bad_request", "Content-Length must be one whole number"};
  return bytes;
}

Body body_of(Exchange& exchange, std::int64_t bytes) {
  exchange.read_whole = bytes == 0;
  return {bytes, [&exchange, bytes](const Sink& sink) {
            exchange.peer.uploading = true;
            // A client may be waiting for "100 Continue".
            if (!exchange.flush() || !exchange.connection.read(bytes, sink))
              throw Refusal{HttpStatus::request_timeout, "incomplete", "the body was cut short, or came too slowly"};
            exchange.read_whole = true;
          }};
}

void deliver(const HttpResponse& ours, httplib::Response& response) {
  response.status = static_cast<int>(ours.status);
  for (const auto& [name, value] : ours.headers) response.set_header(name, value);
  const auto provide_text = [text = ours.shared_text](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
    return sink.write(text->data() + offset, length);
  };
  if (ours.shared_text)
    response.set_content_provider(ours.shared_text->size(), ours.type, provide_text);
  else if (!ours.file.empty())
    response.set_content_provider(std::filesystem::file_size(ours.file), ours.type, file_provider(ours.file));
  else
    response.set_content(ours.text, ours.type);
  if (!ours.entrant.empty()) current_exchange->logged["entrant"] = ours.entrant;
  if (!ours.code.empty()) current_exchange->logged["code"] = ours.code;
}

using TlsContext = std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)>;

TlsContext tls_context_for(const Endpoint& endpoint) {
  if (endpoint.tls_certificate.empty() != endpoint.tls_key.empty())
    throw InputError{"TLS needs both a certificate and its key"};
  if (endpoint.tls_key.empty()) return {nullptr, SSL_CTX_free};
  TlsContext context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
  if (!context || SSL_CTX_use_certificate_chain_file(context.get(), endpoint.tls_certificate.c_str()) != 1)
    throw InputError{concat("cannot read a PEM certificate from ", endpoint.tls_certificate.native())};
  if (SSL_CTX_use_PrivateKey_file(context.get(), endpoint.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1)
    throw InputError{concat("cannot read the certificate's PEM key from ", endpoint.tls_key.native())};
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  return context;
}

/// The library's default, SO_REUSEPORT, would let two servers share a port without a word.
void reuse_address_only(socket_t socket) {
  constexpr int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace

HttpResponse response_to(const Refusal& refusal) {
  HttpResponse response{.status = refusal.status,
                        .text = document_of({{"error", refusal.what()}, {"code", refusal.code}}),
                        .code = refusal.code};
  if (refusal.retry_after) response.headers.emplace_back("Retry-After", concat(refusal.retry_after->count()));
  if (refusal.status == HttpStatus::unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

class HttpServer::Engine : httplib::Server {
 public:
  Engine(const Endpoint& endpoint, HttpServer::Handler handler)
      : handler_{std::move(handler)}, tls_{tls_context_for(endpoint)} {
    set_handlers();
    set_socket_options(reuse_address_only);
    const int port = endpoint.port == 0 ? bind_to_any_port(endpoint.host) : endpoint.port;
    if (port < 0 || (endpoint.port != 0 && !bind_to_port(endpoint.host, port)))
      throw InputError{concat("cannot listen on ", quote(endpoint.host), ", port ", endpoint.port,
                              ": the port is in use or not allowed, or the address is not this machine's")};
    const bool is_ipv6 = endpoint.host.find(':') != std::string::npos;
    url = concat(scheme(), is_ipv6 ? concat('[', endpoint.host, ']') : endpoint.host, ':', port);
    acceptor_.emplace(Descriptor{svr_sock_}, affordable_peers(max_connections), [this](Peer& peer) { converse(peer); });
  }

  std::string url;

 private:
  [[nodiscard]] const char* scheme() const { return tls_ ? "https://" : "http://"; }

  void set_handlers() {
    set_default_headers({{"X-Content-Type-Options", "nosniff"},
                         {"Cache-Control", "no-store"},
                         {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"}});
    set_keep_alive_max_count(std::numeric_limits<int>::max());
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      deliver(answer(request), response);
      return HandlerResponse::Handled;
    });
    set_post_routing_handler([](const httplib::Request& request, httplib::Response& response) {
      constexpr std::size_t longest_logged = 200;
      current_exchange->logged.update({{"method", request.method.substr(0, longest_logged)},
                                       {"path", request.path.substr(0, longest_logged)},
                                       {"status", response.status}});
      if (current_exchange->read_whole) return;
      response.headers.erase("Keep-Alive");
      response.headers.erase("Connection");
      response.set_header("Connection", "close");
    });
    set_exception_handler(
        [](const httplib::Request& /*request*/, httplib::Response& response, const std::exception_ptr& /*error*/) {
          deliver(response_to({HttpStatus::internal_error, "internal_error", "the server cannot send this"}), response);
        });
    // For what the library refuses by itself.
    set_error_handler(httplib::Server::Handler{[](const httplib::Request& /*request*/, httplib::Response& response) {
      if (!response.body.empty()) return;
      const Refusal refusal{static_cast<HttpStatus>(response.status), "bad_request",
                            "this is not HTTP/1.1, or its line or headers are too long"};
      deliver(response_to(refusal), response);
    }});
  }

  HttpResponse answer(const httplib::Request& request) {
    try {
      return handler_({.method = request.method,
                       .path = request.path,
                       .query = {request.params.begin(), request.params.end()},
                       .address = current_exchange->peer.address,
                       .host = scheme() + request.get_header_value("Host"),
                       .authorization = request.get_header_value("Authorization"),
                       .body = body_of(*current_exchange, announced_bytes(request))});
    } catch (const Refusal& refusal) {
      return response_to(refusal);
    }
  }

  /// Says whether the connection can carry another.
  template <class Self>
  static bool process(Self& self, Exchange& exchange) {
    bool closed = false;
    current_exchange = &exchange;
    // Later versions of the library take both ends' addresses.
    if constexpr (requires { self.process_request(exchange, false, closed, nullptr); })
      return self.process_request(exchange, false, closed, nullptr) && !closed;
    else
      return self.process_request(exchange, "", 0, "", 0, false, closed, nullptr) && !closed;
  }

  void converse(Peer& peer) {
    Connection connection{peer.socket.number(), tls_.get()};
    for (bool goes_on = true; goes_on;) {
      std::string head = connection.read_head();
      if (head.empty()) return;
      const Stopwatch stopwatch;
      // The library refuses a head without an end.
      head = head.size() > max_head_bytes ? head.substr(0, head.find('\n') + 1) : without_costly_headers(head);
      Exchange exchange{connection, peer, head};
      exchange.logged["address"] = peer.address;
      goes_on = process(*this, exchange) && exchange.read_whole;
      goes_on = exchange.flush() && goes_on;
      exchange.logged["ms"] = std::round(stopwatch.elapsed().count() * 1e4) / 10;  // To one decimal.
      log_line(exchange.logged);
      peer.awaited_since = current_instant();
      peer.uploading = false;
    }
    connection.linger();
  }

  HttpServer::Handler handler_;
  TlsContext tls_;
  std::optional<Acceptor> acceptor_;
};

HttpServer::HttpServer(const Endpoint& endpoint, Handler handler)
    : engine_{std::make_unique<Engine>(endpoint, std::move(handler))} {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const { return engine_->url; }

}  // namespace seedjudge::contest
