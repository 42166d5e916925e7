#include "contest/server/sessions.hpp"

#include <algorithm>

#include "common/seed.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {
namespace {

/// Without a path, a cookie holds for the folder of /login, wherever a proxy has put that.
constexpr std::string_view cookie_attributes = "HttpOnly; SameSite=Lax";

}  // namespace

std::string Sessions::new_cookie_name() { return "seedjudge_" + Seed::from_entropy().hex().substr(0, 8); }

std::string Sessions::open(const std::string& token) {
  const std::lock_guard lock{mutex_};
  auto session = std::ranges::find(token_of_, token, [](const auto& one) { return one.second; });
  if (session == token_of_.end()) session = token_of_.emplace(Seed::from_entropy().hex(), token).first;
  return formatted("{}={}; {}", cookie_name_, session->first, cookie_attributes);
}

std::string Sessions::close(const std::string& token) {
  const std::lock_guard lock{mutex_};
  std::erase_if(token_of_, [&](const auto& session) { return session.second == token; });
  return formatted("{}=; Max-Age=0; {}", cookie_name_, cookie_attributes);
}

std::optional<std::string> Sessions::token_behind(std::string_view cookies) {
  for (const std::string& cookie : pieces_of(cookies, "; ")) {
    if (!cookie.starts_with(cookie_name_ + '=')) continue;
    const std::lock_guard lock{mutex_};
    if (const auto session = token_of_.find(cookie.substr(cookie_name_.size() + 1)); session != token_of_.end())
      return session->second;
  }
  return std::nullopt;
}

}  // namespace seedjudge::contest
