#pragma once

#include "common/text/format.hpp"
#include "contest/server/routes.hpp"
#include "contest/wire.hpp"

// What the routes of the API have in common.
namespace seedjudge::contest {

inline HttpResponse json_response(const Json& fields) { return {.text = document_of(fields)}; }

inline Json json_body(const Call& call, std::int64_t most_bytes = 16 << 10) {
  return parse_object(bytes_of(call.request.body, most_bytes, "the JSON"));
}

/// `name` is what a browser saves it as, and must be our own.
inline HttpResponse as_download(HttpResponse response, const std::string& name) {
  response.headers.emplace_back("Content-Disposition", formatted("attachment; filename=\"{}\"", name));
  return response;
}

inline const std::string bytes_type = "application/octet-stream";
inline const std::string csv_type = "text/csv; charset=utf-8";

inline HttpResponse download(const std::filesystem::path& file, const std::string& name) {
  return as_download({.type = bytes_type, .file = file}, name);
}

/// An attempt with its results, as far as the caller may see them.
HttpResponse attempt_response(const Call& call, std::int64_t id);

}  // namespace seedjudge::contest
