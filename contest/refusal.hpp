#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/error.hpp"

namespace seedjudge::contest {

enum class HttpStatus {
  ok = 200,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  conflict = 409,
  gone = 410,
  length_required = 411,
  too_large = 413,
  unsupported_encoding = 415,
  too_many_requests = 429,
  internal_error = 500,
  cannot_store = 507,
};

/// A request that the contest turns down.
struct Refusal : InputError {
  Refusal(HttpStatus http_status, ErrorCode error_code, const std::string& message,
          std::optional<std::chrono::seconds> wait = std::nullopt)
      : InputError{error_code, message}, status{http_status}, retry_after{wait} {}

  HttpStatus status;
  std::optional<std::chrono::seconds> retry_after;
};

}  // namespace seedjudge::contest
