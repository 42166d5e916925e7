#include "common/text/user_text.hpp"

#include <cstdlib>

#include "common/text.hpp"

namespace seedjudge {

std::optional<double> parse_size(std::string_view text, double most) {
  double bytes = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), bytes).ptr;
  const std::string unit = lower_case(trim(text.substr(end - text.data())));
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib");
    if (matches && bytes >= 1 && bytes <= most) return bytes;
    bytes *= 1024;
  }
  return std::nullopt;
}

std::vector<std::string> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos; at += pieces.back().size())
    pieces.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  return pieces;
}

std::optional<std::string_view> find_environment_variable(const char* name) {
  if (const char* value = std::getenv(name)) return value;
  return std::nullopt;
}

std::string_view environment_variable(const char* name) { return find_environment_variable(name).value_or(""); }

}  // namespace seedjudge
