#include "common/text/format.hpp"
#include "contest/web/assets.hpp"
#include "contest/web/parts.hpp"

namespace seedjudge::contest {
namespace {

HttpResponse get_style_sheet(const Call& /*call*/) {
  return {.type = "text/css; charset=utf-8", .text = formatted("{}{}", pages::stylesheet(), assets::contest_css)};
}

HttpResponse get_script(const Call& /*call*/) {
  return {.type = "text/javascript; charset=utf-8", .text = std::string{assets::contest_js}};
}

HttpResponse get_icon(const Call& /*call*/) {
  return {.type = "image/svg+xml",
          .text = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">)"
                  R"(<path fill="#0a66b2" d="M1 7h4v8H1zM6 2h4v13H6zM11 10h4v5h-4z"/></svg>)"};
}

HttpResponse post_login(const Call& call) {
  if (!call.is(Role::organiser)) std::ignore = call.entrant();
  return {.text = "{}", .headers = {{"Set-Cookie", call.sessions.open(call.token)}}};
}

HttpResponse post_logout(const Call& call) {
  return {.text = "{}", .headers = {{"Set-Cookie", call.sessions.close(call.token)}}};
}

}  // namespace

std::vector<Route> page_routes() {
  return {{"GET", "/", web::home_page},
          {"GET", "/boards/{board}", web::board_page},
          {"GET", "/boards/{board}/attempts", web::record_page},
          {"GET", "/boards/{board}/compare", web::compare_page},
          {"GET", "/attempts/{attempt}", web::attempt_page},
          {"GET", "/attempts/{attempt}/source", web::source_page},
          {"GET", "/boards/{board}/submit", web::submit_page},
          {"GET", "/organiser", web::organiser_page},
          {"GET", "/login", web::login_page, /*is_open_to_all=*/true},
          {"POST", "/login", post_login},
          {"POST", "/logout", post_logout},
          {"GET", "/upload", web::upload_page},
          {"GET", "/contest.css", get_style_sheet, /*is_open_to_all=*/true},
          {"GET", "/contest.js", get_script, /*is_open_to_all=*/true},
          {"GET", "/favicon.ico", get_icon, /*is_open_to_all=*/true}};
}

std::string refusal_page(const Call& call, const Refusal& refusal) {
  if (refusal.code == ErrorCode::no_token)
    return web::framed(call, "Sign in", "Sign in",
                       web::styled("p", "lead", "This page needs your token.") + web::sign_in_form());
  const std::string title = refusal.status == HttpStatus::not_found ? "Not found" : "That did not work";
  return web::framed(call, title, title,
                     web::styled("p", "warning", refusal.what()) + web::element("p", web::link("/", "To the boards")));
}

}  // namespace seedjudge::contest
