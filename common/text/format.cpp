#include "common/text/format.hpp"

#include <fmt/format.h>

namespace seedjudge {

std::string formatted_from(fmt::string_view pattern, fmt::format_args values) { return fmt::vformat(pattern, values); }

}  // namespace seedjudge
