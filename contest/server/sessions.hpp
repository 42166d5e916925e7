#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace seedjudge::contest {

/// Who has signed in with a browser. A cookie is not the token, so it is worthless after a sign-out or a restart.
class Sessions {
 public:
  /// These two return the value of a Set-Cookie header. All browsers of one token share a session, which bounds them.
  std::string open(const std::string& token);
  std::string close(const std::string& token);

  /// The token that a Cookie header stands for.
  std::optional<std::string> token_behind(std::string_view cookies);

 private:
  /// Browsers send a host's cookies to all its ports, so each server has a name of its own for them.
  static std::string new_cookie_name();

  const std::string cookie_name_ = new_cookie_name();
  std::mutex mutex_;
  std::map<std::string, std::string> token_of_;
};

}  // namespace seedjudge::contest
