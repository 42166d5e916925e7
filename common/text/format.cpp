#include "common/text/format.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "common/text/time.hpp"

namespace seedjudge {

std::string formatted_from(fmt::string_view pattern, fmt::format_args values) { return fmt::vformat(pattern, values); }

std::string utc_text(std::time_t time, std::string_view pattern) {
  std::tm calendar{};
  gmtime_r(&time, &calendar);
  return fmt::vformat(fmt::format("{{:{}}}", pattern), fmt::make_format_args(calendar));
}

}  // namespace seedjudge
