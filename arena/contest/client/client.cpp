#include "arena/contest/client/client.hpp"

#include <httplib.h>

#include "arena/contest/file_provider.hpp"
#include "arena/contest/refusal.hpp"
#include "common/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/user_text.hpp"

namespace seedjudge::contest {
namespace {

const std::string api_root = "/api/v1";

std::string checked_url(std::string url) {
  if (url.ends_with('/')) url.pop_back();
  if (!(url.starts_with("http://") || url.starts_with("https://")) || std::ranges::count(url, '/') != 2)
    throw InputError{concat("the server is ", quote(url), "; it must be http://HOST:PORT or https://HOST:PORT")};
  return url;
}

Refusal refusal_in(const httplib::Response& response) {
  const auto status = static_cast<HttpStatus>(response.status);
  try {
    const Json json = parse_object(response.body);
    return {status, text_at(json, "code"), "the server says: " + printable(text_at(json, "error"))};
  } catch (const InputError&) {
    return {status, "", concat("the server answers with status ", response.status, "; is it a seedjudge contest?")};
  }
}

/// Whether the same request may succeed soon.
bool is_temporary(const Refusal& refusal) {
  return refusal.status >= HttpStatus::internal_error || refusal.status == HttpStatus::request_timeout ||
         (refusal.status == HttpStatus::too_many_requests && refusal.code != "daily_limit");
}

}  // namespace

std::string url_encoded(std::string_view text) {
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string encoded;
  for (const unsigned char byte : text)
    encoded += std::isalnum(byte) != 0 ? std::string(1, byte) : concat('%', hex[byte / 16], hex[byte % 16]);
  return encoded;
}

Client::Client(const ServerAccess& server, Progress& progress)
    : server_{server}, progress_{progress}, http_{std::make_unique<httplib::Client>(checked_url(server.url))} {
  constexpr time_t connect_seconds = 10;
  constexpr time_t silent_seconds = 120;
  if (!std::ranges::all_of(server.token, [](unsigned char letter) { return std::isgraph(letter) != 0; }))
    throw InputError{"the token holds a blank or a strange character; give it just as it was issued"};
  if (!server.token.empty()) http_->set_bearer_token_auth(server.token);
  if (server.certificate) {
    require_readable(*server.certificate);
    http_->set_ca_cert_path(*server.certificate);
  }
  http_->set_keep_alive(true);
  http_->set_tcp_nodelay(true);
  http_->set_decompress(false);
  http_->set_connection_timeout(connect_seconds);
  http_->set_read_timeout(silent_seconds);
  http_->set_write_timeout(silent_seconds);
}

Client::~Client() = default;

std::string Client::persist(const std::function<httplib::Result()>& call) {
  constexpr Seconds longest_pause{2};
  // A server that has never answered is more likely mistyped than away.
  constexpr Seconds patience_at_first{3};
  const Seconds patience = reached_ ? server_.patience : std::min(server_.patience, patience_at_first);
  std::optional<Stopwatch> away;
  for (Seconds pause{0.01};; pause = std::min(2 * pause, longest_pause)) {
    httplib::Result result = call();
    std::string cause;
    if (result) {
      reached_ = true;
      if (result->status == static_cast<int>(HttpStatus::ok)) return std::move(result->body);
      Refusal refusal = refusal_in(*result);
      if (!is_temporary(refusal)) throw std::move(refusal);
      cause = refusal.what();
    } else if (result.error() == httplib::Error::SSLServerVerification) {
      throw InputError{concat("cannot trust the certificate of ", server_.url, "; --certificate names one to trust")};
    } else {
      cause = concat("cannot reach ", server_.url, " (", httplib::to_string(result.error()), ')');
    }
    if (!away) away.emplace();
    if (away->elapsed() >= patience) throw MachineError{cause + (reached_ ? "; run this again to go on" : "")};
    progress_.update("waiting for the server", away->elapsed() / patience);
    std::this_thread::sleep_for(pause);
  }
}

Json Client::get(const std::string& path) {
  return parse_object(persist([&] { return http_->Get(api_root + path); }));
}

Json Client::send(Method method, const std::string& path, const Json& body) {
  const std::string type = "application/json";
  return parse_object(persist([&] {
    return method == Method::put ? http_->Put(api_root + path, line_of(body), type)
                                 : http_->Post(api_root + path, line_of(body), type);
  }));
}

Json Client::upload(Method method, const std::string& path, const std::filesystem::path& file) {
  const std::string type = "application/octet-stream";
  const std::size_t size = std::filesystem::file_size(file);
  return parse_object(persist([&] {
    return method == Method::put ? http_->Put(api_root + path, size, file_provider(file), type)
                                 : http_->Post(api_root + path, size, file_provider(file), type);
  }));
}

void Client::download(const std::string& path, const std::filesystem::path& file) {
  std::optional<OutputFile> output;
  persist([&] {
    output.emplace(file);
    bool wanted = false;
    std::string complaint;
    const auto begin = [&](const httplib::Response& response) {
      wanted = response.status == static_cast<int>(HttpStatus::ok);
      return true;
    };
    httplib::Result result = http_->Get(api_root + path, begin, [&](const char* bytes, std::size_t size) {
      if (wanted)
        output->write({bytes, size});
      else
        complaint.append(bytes, size);
      return true;
    });
    if (result) result->body = complaint;
    return result;
  });
  output->commit();
}

}  // namespace seedjudge::contest
