#pragma once

#include <map>
#include <memory>
#include <vector>

#include "contest/refusal.hpp"
#include "contest/store/upload.hpp"

namespace seedjudge::contest {

struct HttpRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::string address;
  std::string host;  ///< The scheme and the Host header, which give this server's address as the client knows it.
  std::string authorization;
  Body body;
  std::string cookies;
  /// It has the header X-Requested-With, which a browser lets no other site add.
  bool is_from_own_script = false;
};

struct HttpResponse {
  HttpStatus status = HttpStatus::ok;
  std::string type = "application/json";
  std::string text;
  /// Either of these is sent in place of the text, without a copy.
  std::shared_ptr<const std::string> shared_text;
  std::filesystem::path file;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string entrant;  ///< For the log.
  std::string code;     ///< The refusal's error code, for the log.
};

/// The refusal as a JSON response.
HttpResponse response_to(const Refusal& refusal);

inline constexpr std::size_t max_connections = 1000;

struct Endpoint {
  std::string host = "127.0.0.1";
  int port = 8080;  ///< Zero picks any free port.
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_key;
};

/// Answers requests, each connection on a thread of its own, from construction to destruction. It logs each request.
///
/// Boost.Beast parses requests and writes responses, and Asio does the TLS. The limits on slow clients are ours.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// Throws InputError if it cannot listen there, or cannot use the certificate.
  HttpServer(const Endpoint& endpoint, Handler handler);
  ~HttpServer();

  [[nodiscard]] std::string url() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace seedjudge::contest
