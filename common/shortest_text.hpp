#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <string>

namespace seedjudge {

/// The shortest spelling that reads back as the same number of that type.
std::string shortest_text(std::floating_point auto value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace seedjudge
