#pragma once

#include <memory>

#include "contest/client/submit.hpp"
#include "contest/store/upload.hpp"

namespace seedjudge::contest {

struct Query {
  std::string method = "GET";
  std::string path;            ///< The part of the URL after the contest's address.
  std::string json;            ///< The body, if there is no file.
  std::filesystem::path file;  ///< The body.
  Sink sink;                   ///< Takes the body of a reply with status 200, in place of `Reply::text`.
};

struct Reply {
  long status = 0;   ///< Zero if there was no reply.
  std::string text;  ///< The body, or why there was no reply.
  std::string redirect;
};

/// One connection to a contest, by libcurl, which heeds https_proxy, http_proxy and no_proxy.
class Transport {
 public:
  /// Throws InputError for a malformed address or token.
  explicit Transport(const ServerAccess& server);

  /// Throws InputError where trying again would not help, as with a certificate that is not trusted.
  Reply send(const Query& query);

 private:
  void set_connection_options();

  const ServerAccess& server_;
  std::string url_;
  bool is_direct_ = false;
  bool has_answered_ = false;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace seedjudge::contest
