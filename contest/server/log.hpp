#pragma once

#include <cstdio>

#include "contest/rules/instant.hpp"
#include "contest/wire.hpp"

namespace seedjudge::contest {

/// One line of JSON on standard error, so that no name can forge a line or steer a terminal.
inline void log_line(const Json& fields) {
  Json json{{"time", iso_text(current_instant())}};
  json.update(fields);
  std::fputs(line_of(json).c_str(), stderr);
}

}  // namespace seedjudge::contest
