#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "arena/contest/client/submit.hpp"
#include "arena/contest/wire.hpp"

namespace httplib {
class Client;
class Result;
}  // namespace httplib

namespace seedjudge::contest {

/// Text made fit to be one piece of a path, or a value in a query.
std::string url_encoded(std::string_view text);

/// Calls a contest's API. Every call may safely be sent twice, so it is sent again when the connection drops or the
/// server is busy. A refusal is thrown as a Refusal, and a server that stays away as a MachineError.
class Client {
 public:
  Client(const ServerAccess& server, Progress& progress);
  ~Client();

  enum class Method { post, put };

  /// Paths are those after /api/v1.
  Json get(const std::string& path);
  Json send(Method method, const std::string& path, const Json& body);
  Json upload(Method method, const std::string& path, const std::filesystem::path& file);
  void download(const std::string& path, const std::filesystem::path& file);

 private:
  /// Gives the body of the answer.
  std::string persist(const std::function<httplib::Result()>& call);

  const ServerAccess& server_;
  Progress& progress_;
  std::unique_ptr<httplib::Client> http_;
  bool reached_ = false;
};

}  // namespace seedjudge::contest
