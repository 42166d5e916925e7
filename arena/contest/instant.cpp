#include "arena/contest/instant.hpp"

#include <array>
#include <ctime>

#include "common/text.hpp"

namespace seedjudge::contest {
namespace {

std::string formatted(Instant instant, const char* format) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

Instant current_instant() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

std::string iso_text(Instant instant) { return formatted(instant, "%Y-%m-%dT%H:%M:%SZ"); }

std::string plain_text(Instant instant) { return formatted(instant, "%Y-%m-%d %H:%M UTC"); }

std::optional<Instant> parse_instant(std::string_view text) {
  std::string spelled = lower_case(text);
  for (const std::string_view zero : {"utc", "z"})
    if (spelled.ends_with(zero)) spelled.replace(spelled.size() - zero.size(), zero.size(), "+00:00");
  if (const std::size_t mark = spelled.find('t'); mark != std::string::npos) spelled[mark] = ' ';

  for (const char* format : {"%Y-%m-%d %H:%M:%S %z", "%Y-%m-%d %H:%M %z"}) {
    std::tm parts{};
    const char* end = strptime(spelled.c_str(), format, &parts);
    if (end == nullptr || *end != '\0') continue;
    const auto date = std::chrono::year{parts.tm_year + 1900} / (parts.tm_mon + 1) / parts.tm_mday;
    if (!date.ok() || date.year() < std::chrono::year{1970}) break;
    const std::chrono::seconds of_day{(parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec - parts.tm_gmtoff};
    return std::chrono::sys_days{date} + of_day;
  }
  return std::nullopt;
}

}  // namespace seedjudge::contest
