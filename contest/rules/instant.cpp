#include "contest/rules/instant.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "common/text.hpp"
#include "common/text/time.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {
namespace {

std::string written_as(Instant instant, const char* format) {
  return utc_text(std::chrono::floor<std::chrono::seconds>(instant).time_since_epoch().count(), format);
}

/// The offset from UTC of a zone given in lower case. Ambiguous names, such as IST and CST, give nothing.
std::optional<std::chrono::minutes> offset_of_zone(std::string_view zone) {
  using namespace std::chrono_literals;
  zone = trim(zone);
  if (zone.starts_with('(') && zone.ends_with(')')) zone = trim(zone.substr(1, zone.size() - 2));
  if (zone == "z" || zone == "utc" || zone == "gmt") return 0min;
  if (zone == "aoe") return -12h;
  if (zone.starts_with("utc") || zone.starts_with("gmt")) zone = trim(zone.substr(3));

  // Text that is copied from a page may have a minus sign or an en dash.
  constexpr std::array<std::string_view, 4> signs{"+", "-", "\u2212", "\u2013"};
  const auto* sign = std::ranges::find_if(signs, [&](std::string_view mark) { return zone.starts_with(mark); });
  if (sign == signs.end()) return std::nullopt;
  zone = trim(zone.substr(sign->size()));
  const bool has_minutes = zone.size() > 2;
  const auto minutes = has_minutes ? parse_number<unsigned>(zone.substr(zone.size() - 2)) : 0U;
  if (has_minutes) zone.remove_suffix(zone[zone.size() - 3] == ':' ? 3 : 2);
  const auto hours = parse_number<unsigned>(zone);
  if (!hours || !minutes || *hours > 14 || *minutes > 59) return std::nullopt;
  return (*sign == "+" ? 1 : -1) * (*hours * 1h + *minutes * 1min);
}

}  // namespace

Instant current_instant() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

std::string iso_text(Instant instant) { return written_as(instant, "%Y-%m-%dT%H:%M:%SZ"); }

std::string plain_text(Instant instant) { return written_as(instant, "%Y-%m-%d %H:%M UTC"); }

std::optional<Instant> parse_instant(std::string_view text) {
  std::string written = lower_case(text);
  if (const std::size_t mark = written.find_first_of(" \tt"); mark != std::string::npos) written[mark] = ' ';

  for (const char* format : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M"}) {
    std::tm parts{};
    const char* zone = strptime(written.c_str(), format, &parts);
    const auto offset = zone == nullptr ? std::nullopt : offset_of_zone(zone);
    if (!offset) continue;
    const auto date = std::chrono::year{parts.tm_year + 1900} / (parts.tm_mon + 1) / parts.tm_mday;
    if (!date.ok() || date.year() < std::chrono::year{1970}) break;
    const std::chrono::seconds of_day{(parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec};
    return std::chrono::sys_days{date} + of_day - *offset;
  }
  return std::nullopt;
}

}  // namespace seedjudge::contest
