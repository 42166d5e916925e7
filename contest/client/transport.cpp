#include "contest/client/transport.hpp"

#include <curl/curl.h>
#include <fcntl.h>

#include <algorithm>
#include <array>

#include "common/files/descriptor.hpp"
#include "common/files/input_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {
namespace {

/// Empty if the address is malformed, or has no such part.
std::string part_of(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed{curl_url(), curl_url_cleanup};
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK)
    curl_url_get(parsed.get(), part, &text, 0);
  const std::unique_ptr<char, decltype(&curl_free)> owner{text, curl_free};
  return text == nullptr ? "" : lower_case(text);
}

bool is_this_machine(const std::string& host) {
  return host == "localhost" || host == "[::1]" || host == "0.0.0.0" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

/// Where libcurl puts a reply's body.
struct Receiver {
  CURL* curl;
  const Sink& sink;
  std::string& text;
  std::exception_ptr fault;

  static std::size_t take(char* bytes, std::size_t /*one*/, std::size_t size, void* receiver) {
    auto& self = *static_cast<Receiver*>(receiver);
    long status = 0;
    curl_easy_getinfo(self.curl, CURLINFO_RESPONSE_CODE, &status);
    try {
      if (self.sink && status == 200)
        self.sink({bytes, size});
      else
        self.text.append(bytes, size);
      return size;
    } catch (...) {
      self.fault = std::current_exception();
      return 0;
    }
  }
};

/// A hint for the wrong choice between HTTP and HTTPS, which shows as a closed connection or a failed or stalled
/// handshake.
std::string_view scheme_hint(const std::string& url, CURLcode code, std::string_view cause) {
  if (part_of(url, CURLUPART_SCHEME) == "http")
    return code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR ? "; if it serves HTTPS, give https://" : "";
  const bool in_handshake = code == CURLE_SSL_CONNECT_ERROR ||
                            (code == CURLE_OPERATION_TIMEDOUT && cause.find("SSL") != std::string_view::npos);
  return in_handshake ? "; if it serves plain HTTP, give http://" : "";
}

/// A solver must not inherit the connection.
int close_on_exec(void* /*data*/, curl_socket_t socket, curlsocktype /*purpose*/) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  return CURL_SOCKOPT_OK;
}

}  // namespace

Transport::Transport(const ServerAccess& server)
    : server_{server}, url_{server.url}, curl_{curl_easy_init(), curl_easy_cleanup} {
  if (!curl_) throw std::bad_alloc{};
  while (url_.ends_with('/')) url_.pop_back();
  const std::string scheme = part_of(url_, CURLUPART_SCHEME);
  if ((scheme != "http" && scheme != "https") || url_.find_first_of("?#") != std::string::npos)
    throw InputError{
        ErrorCode::bad_value,
        formatted("the server is {}; it must be the address of the contest's front page, as in http://HOST:PORT or "
                  "https://HOST/PATH",
                  quote(url_))};
  // Bypass proxies for plain HTTP to this machine: a proxy would see the token, and could not reach the server anyway.
  is_direct_ = scheme == "http" && is_this_machine(part_of(url_, CURLUPART_HOST));
  if (!std::ranges::all_of(server.token, [](unsigned char letter) { return std::isgraph(letter) != 0; }))
    throw InputError{ErrorCode::bad_value,
                     "the token holds a blank or a strange character; give it just as it was issued"};
  if (server.certificate) require_readable(*server.certificate);
}

void Transport::set_connection_options() {
  constexpr long connect_seconds = 10;
  constexpr long silent_seconds = 120;
  CURL* curl = curl_.get();
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, close_on_exec);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, silent_seconds);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "seedjudge");
  if (is_direct_) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  // libcurl trusts every certificate in this file, self-signed or not. Without a given certificate, pass on OpenSSL's
  // variables, which libcurl does not read itself.
  const std::string file = server_.certificate.value_or(environment_variable("SSL_CERT_FILE"));
  const std::string folder{server_.certificate ? "" : environment_variable("SSL_CERT_DIR")};
  if (!file.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, file.c_str());
  if (!folder.empty() || server_.certificate)
    curl_easy_setopt(curl, CURLOPT_CAPATH, folder.empty() ? nullptr : folder.c_str());
}

Reply Transport::send(const Query& query) {
  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  set_connection_options();
  curl_easy_setopt(curl, CURLOPT_URL, (url_ + query.path).c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, query.method.c_str());

  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{nullptr, curl_slist_free_all};
  const auto add_header = [&](const std::string& line) {
    headers.reset(curl_slist_append(headers.release(), line.c_str()));
  };
  if (!server_.token.empty()) add_header("Authorization: Bearer " + server_.token);
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{nullptr, std::fclose};
  if (!query.file.empty()) {
    file.reset(std::fopen(query.file.c_str(), "rbe"));
    if (!file) throw_file_error("read", query.file.native());
    add_header("Content-Type: application/octet-stream");
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, file.get());
    const auto size = static_cast<curl_off_t>(std::filesystem::file_size(query.file));
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, size);
    // Sending Expect: 100-continue costs a round trip, or a second behind a proxy that ignores it.
    if (size < 1 << 20) add_header("Expect:");
  } else if (!query.json.empty()) {
    add_header("Content-Type: application/json");
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, query.json.c_str());
  }
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());

  Reply reply;
  Receiver receiver{curl, query.sink, reply.text};
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Receiver::take);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
  std::array<char, CURL_ERROR_SIZE> detail{};
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  const CURLcode code = curl_easy_perform(curl);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, nullptr);
  if (receiver.fault) std::rethrow_exception(receiver.fault);

  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  if (char* target = nullptr; curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &target) == CURLE_OK && target != nullptr)
    reply.redirect = target;
  has_answered_ |= reply.status != 0;
  // A server or proxy that refuses an upload may close the connection before all of it is sent.
  if (code == CURLE_OK || reply.status == 413) return reply;

  const std::string cause = printable(detail.front() != '\0' ? detail.data() : curl_easy_strerror(code));
  if (code == CURLE_PEER_FAILED_VERIFICATION)
    throw InputError{ErrorCode::untrusted_certificate,
                     formatted("cannot trust the certificate of {} ({}){}", url_, cause,
                               server_.certificate ? "" : "; --certificate names one to trust")};
  if (code == CURLE_SSL_CACERT_BADFILE)
    throw InputError{ErrorCode::bad_key, "cannot read the PEM certificates to trust: " + cause};
  long tunnel_status = 0;
  curl_easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
  if (tunnel_status / 100 == 4)
    throw InputError{
        ErrorCode::proxy_refused,
        formatted("the proxy of https_proxy refuses to connect to {}, with status {}{}", url_, tunnel_status,
                  tunnel_status == 407 ? ": it wants a user and a password" : "; no_proxy goes around it")};
  return {.text =
              formatted("cannot reach {} ({}){}", url_, cause, has_answered_ ? "" : scheme_hint(url_, code, cause))};
}

}  // namespace seedjudge::contest
