#pragma once

#include <filesystem>
#include <functional>

#include "contest/client/transport.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {

/// Calls a contest's API. Every call is idempotent, so it is retried when the connection drops or the server is busy. A
/// refusal is thrown as a Refusal, and a server that stays unreachable as a MachineError.
class Client {
 public:
  Client(const ServerAccess& server, Progress& progress);

  enum class Method { post, put };

  /// Paths are those after /api/v1.
  Json get(const std::string& path);
  Json send(Method method, const std::string& path, const Json& body);
  Json upload(Method method, const std::string& path, const std::filesystem::path& file);
  void download(const std::string& path, const std::filesystem::path& file);

  /// Downloads an input, unless the file is there with this hash. Throws InputError if the server sends another.
  void fetch_input(const std::string& path, const Digest& hash, const std::filesystem::path& file);
  /// Asks for the attempt again until it has ended.
  Json await_end(Json attempt);
  /// It replaces only an earlier copy of the same receipt.
  void save_receipt(std::int64_t attempt, const std::filesystem::path& file);

 private:
  Reply persist(const Query& query, const std::function<void()>& before_each_try);
  Json call(const Query& query);

  const ServerAccess& server_;
  Progress& progress_;
  Transport transport_;
  bool reached_ = false;
};

}  // namespace seedjudge::contest
