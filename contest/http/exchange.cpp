#include "contest/http/exchange.hpp"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/write.hpp>
#include <fstream>
#include <sstream>

#include "common/system/clock.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/http/url.hpp"
#include "contest/server/log.hpp"

namespace seedjudge::contest {
namespace {

namespace http = boost::beast::http;

std::string string_of(boost::beast::string_view text) { return {text.data(), text.size()}; }

std::map<std::string, std::string> parse_query(std::string query) {
  std::ranges::replace(query, '+', ' ');
  std::map<std::string, std::string> values;
  for (const std::string& pair : pieces_of(query, "&"))
    if (const std::size_t mark = pair.find('='); mark != std::string::npos)
      values.emplace(url_decoded(pair.substr(0, mark)), url_decoded(pair.substr(mark + 1)));
  return values;
}

/// One request and its response. Beast handles only the headers. A body is a known number of raw bytes, which are read
/// only if the route asks for them.
class Exchange {
 public:
  Exchange(Connection& connection, Peer& peer) : connection_{connection}, peer_{peer} {}

  /// Throws a Refusal.
  HttpRequest parse(std::string_view head, std::string_view scheme) {
    parser_.header_limit(max_head_bytes);
    parser_.body_limit(std::numeric_limits<std::int64_t>::max());
    boost::system::error_code error;
    parser_.put(boost::asio::buffer(head.data(), head.size()), error);
    const std::string target = string_of(request().target());
    const std::size_t mark = std::min(target.find('?'), target.size());
    path_ = url_decoded(target.substr(0, mark));
    if (error || !parser_.is_header_done())
      throw Refusal{HttpStatus::bad_request, ErrorCode::bad_request,
                    error == http::error::bad_content_length || request().count(http::field::content_length) > 1
                        ? "Content-Length must be one whole number"
                        : "this is not HTTP/1.1, or its line or headers are too long"};
    return {.method = string_of(request().method_string()),
            .path = path_,
            .query = parse_query(target.substr(std::min(mark + 1, target.size()))),
            .address = peer_.address,
            .host = formatted("{}{}", scheme, string_of(request()[http::field::host])),
            .authorization = string_of(request()[http::field::authorization]),
            .body = body(),
            .cookies = string_of(request()[http::field::cookie]),
            .is_from_own_script = request().count("X-Requested-With") > 0};
  }

  /// Says whether the connection can carry another request.
  bool send(const HttpResponse& response) {
    const std::string_view text = response.shared_text ? *response.shared_text : response.text;
    const std::uintmax_t size = response.file.empty() ? text.size() : std::filesystem::file_size(response.file);
    // Keep the connection only if the whole body was read. Otherwise the rest of it would be taken for the next
    // request.
    const bool goes_on = read_whole_ && request().keep_alive();
    const std::string head = head_of(response, size, goes_on);
    if (request().method() == http::verb::head) return connection_.write(head) && goes_on;
    if (!response.file.empty()) return connection_.write(head) && send_file(response.file, size) && goes_on;
    constexpr std::size_t sent_with_the_head = 16 << 10;
    if (size <= sent_with_the_head) return connection_.write(head + std::string{text}) && goes_on;
    return connection_.write(head) && connection_.write(text) && goes_on;
  }

  void log(const HttpResponse& response, Seconds time) const {
    constexpr std::size_t longest = 200;
    Json fields{{"address", peer_.address}};
    if (!response.entrant.empty()) fields["entrant"] = response.entrant;
    if (!response.code.empty()) fields["code"] = response.code;
    fields.update({{"method", string_of(request().method_string()).substr(0, longest)},
                   {"path", path_.substr(0, longest)},
                   {"status", static_cast<int>(response.status)},
                   {"ms", std::round(time.count() * 1e4) / 10}});  // To one decimal.
    log_line(fields);
  }

 private:
  [[nodiscard]] const http::request<http::empty_body>& request() const { return parser_.get(); }

  Body body() {
    if (request().count(http::field::transfer_encoding) > 0)
      throw Refusal{HttpStatus::length_required, ErrorCode::length_required,
                    "send a Content-Length, and no Transfer-Encoding"};
    if (request().count(http::field::content_encoding) > 0)
      throw Refusal{HttpStatus::unsupported_encoding, ErrorCode::unsupported_encoding,
                    "send no Content-Encoding; a solution that is a gzip file is known by its content"};
    const auto bytes = static_cast<std::int64_t>(parser_.content_length().value_or(0));
    if (bytes < 0 || request().count(http::field::content_length) > 1)
      throw Refusal{HttpStatus::bad_request, ErrorCode::bad_request, "Content-Length must be one whole number"};
    read_whole_ = bytes == 0;
    return {bytes, [this, bytes](const Sink& sink) {
              peer_.uploading = true;
              if (boost::beast::iequals(request()[http::field::expect], "100-continue"))
                connection_.write("HTTP/1.1 100 Continue\r\n\r\n");
              if (!connection_.read(bytes, sink))
                throw Refusal{HttpStatus::request_timeout, ErrorCode::incomplete,
                              "the body was cut short, or came too slowly"};
              read_whole_ = true;
            }};
  }

  [[nodiscard]] std::string head_of(const HttpResponse& response, std::uintmax_t size, bool goes_on) const {
    constexpr unsigned http_1_1 = 11;
    http::response<http::empty_body> head{static_cast<http::status>(response.status), http_1_1};
    head.set(http::field::content_type, response.type);
    head.content_length(size);
    head.set(http::field::connection, goes_on ? "keep-alive" : "close");
    head.set(http::field::cache_control, "no-store");
    head.set("X-Content-Type-Options", "nosniff");
    head.set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
    for (const auto& [name, value] : response.headers) head.set(name, value);
    std::ostringstream text;
    text << head.base();
    return std::move(text).str();
  }

  bool send_file(const std::filesystem::path& path, std::uintmax_t size) {
    std::ifstream file{path, std::ios::binary};
    for (std::string piece; size > 0; size -= piece.size()) {
      piece.resize(std::min<std::uintmax_t>(size, 1 << 18));
      if (!file.read(piece.data(), std::ssize(piece)) || !connection_.write(piece)) return false;
    }
    return true;
  }

  Connection& connection_;
  Peer& peer_;
  http::request_parser<http::empty_body> parser_;
  std::string path_;
  bool read_whole_ = false;
};

}  // namespace

bool answer_request(Connection& connection, Peer& peer, std::string_view scheme, const HttpServer::Handler& handler) {
  const std::string head = connection.read_head();
  if (head.empty()) return false;
  const Stopwatch stopwatch;
  Exchange exchange{connection, peer};
  HttpResponse response;
  try {
    response = handler(exchange.parse(head, scheme));
  } catch (const Refusal& refusal) {
    response = response_to(refusal);
  }
  if (std::error_code error; !response.file.empty() && !is_regular_file(response.file, error))
    response = response_to({HttpStatus::internal_error, ErrorCode::internal_error, "the server cannot send this"});
  const bool goes_on = exchange.send(response);
  exchange.log(response, stopwatch.elapsed());
  return goes_on;
}

}  // namespace seedjudge::contest
