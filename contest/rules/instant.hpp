#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace seedjudge::contest {

using Duration = std::chrono::microseconds;
/// A moment by the server's clock.
using Instant = std::chrono::sys_time<Duration>;

Instant current_instant();

/// "2030-01-31T18:00:00Z".
std::string iso_text(Instant instant);
/// "2030-01-31 18:00 UTC".
std::string plain_text(Instant instant);

/// Reads "2030-01-31 18:00 UTC" or "2030-01-31T18:00:00+01:00", and zones such as "GMT", "UTC-12" and "AoE". A time
/// without a zone is ambiguous, and gives nothing.
std::optional<Instant> parse_instant(std::string_view text);

}  // namespace seedjudge::contest
