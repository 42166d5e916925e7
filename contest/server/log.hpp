#pragma once

#include <cstdio>

#include "contest/rules/instant.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {

/// Logs one line of JSON on standard error. JSON's escaping keeps a user's text from forging a line or controlling a
/// terminal.
inline void log_line(const Json& fields) {
  Json json{{"time", iso_text(current_instant())}};
  json.update(fields);
  std::fputs(line_of(json).c_str(), stderr);
}

}  // namespace seedjudge::contest
