#include "contest/http/server.hpp"

#include <boost/asio/ip/tcp.hpp>

#include "common/text.hpp"
#include "common/text/format.hpp"
#include "contest/http/exchange.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {
namespace {

namespace asio = boost::asio;

std::optional<asio::ssl::context> tls_context_for(const Endpoint& endpoint) {
  if (endpoint.tls_certificate.empty() != endpoint.tls_key.empty())
    throw InputError{ErrorCode::conflicting_options, "TLS needs both a certificate and its key"};
  if (endpoint.tls_key.empty()) return std::nullopt;
  asio::ssl::context context{asio::ssl::context::tls_server};
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  boost::system::error_code error;
  context.use_certificate_chain_file(endpoint.tls_certificate, error);
  if (error)
    throw InputError{ErrorCode::bad_key,
                     formatted("cannot read a PEM certificate from {}", endpoint.tls_certificate.native())};
  context.use_private_key_file(endpoint.tls_key, asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(context.native_handle()) != 1)
    throw InputError{ErrorCode::bad_key,
                     formatted("cannot read the certificate's PEM key from {}", endpoint.tls_key.native())};
  return context;
}

/// Listens on the first of the host's addresses that can be bound.
asio::ip::tcp::acceptor listen_on(const Endpoint& endpoint, asio::io_context& context) {
  using asio::ip::tcp;
  boost::system::error_code error;
  for (const auto& address :
       tcp::resolver{context}.resolve(endpoint.host, formatted("{}", endpoint.port), tcp::resolver::passive, error)) {
    try {
      return {context, address.endpoint()};
    } catch (const boost::system::system_error& fault) {
      error = fault.code();
    }
  }
  throw InputError{ErrorCode::cannot_listen,
                   formatted("cannot listen on {}, port {}: {}", quote(endpoint.host), endpoint.port, error.message())};
}

}  // namespace

HttpResponse response_to(const Refusal& refusal) {
  HttpResponse response{.status = refusal.status,
                        .text = document_of({{"error", refusal.what()}, {"code", code_name(refusal.code)}}),
                        .code = std::string{code_name(refusal.code)}};
  if (refusal.retry_after) response.headers.emplace_back("Retry-After", formatted("{}", refusal.retry_after->count()));
  if (refusal.status == HttpStatus::unauthorized) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

class HttpServer::Engine {
 public:
  Engine(const Endpoint& endpoint, Handler handler) : handler_{std::move(handler)}, tls_{tls_context_for(endpoint)} {
    asio::ip::tcp::acceptor listener = listen_on(endpoint, context_);
    const bool is_ipv6 = endpoint.host.find(':') != std::string::npos;
    url = formatted("{}{}:{}", scheme(), is_ipv6 ? formatted("[{}]", endpoint.host) : endpoint.host,
                    listener.local_endpoint().port());
    acceptor_.emplace(Descriptor{listener.release()}, affordable_peers(max_connections),
                      [this](Peer& peer) { converse(peer); });
  }

  std::string url;

 private:
  [[nodiscard]] const char* scheme() const { return tls_ ? "https://" : "http://"; }

  void converse(Peer& peer) {
    Connection connection{peer.socket.number(), context_, tls_ ? &*tls_ : nullptr};
    for (bool goes_on = true; goes_on;) {
      goes_on = answer_request(connection, peer, scheme(), handler_);
      peer.awaited_since = std::chrono::steady_clock::now();
      peer.uploading = false;
    }
    connection.close();
  }

  Handler handler_;
  asio::io_context context_;  ///< It is never run, as every call is synchronous.
  std::optional<asio::ssl::context> tls_;
  std::optional<Acceptor> acceptor_;
};

HttpServer::HttpServer(const Endpoint& endpoint, Handler handler)
    : engine_{std::make_unique<Engine>(endpoint, std::move(handler))} {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const { return engine_->url; }

}  // namespace seedjudge::contest
