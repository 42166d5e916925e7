#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace seedjudge {

/// Joins text, characters, integers and qualities into one string.
template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string text;
  const auto append = [&text]<class Piece>(const Piece& piece) {
    if constexpr (std::is_integral_v<Piece> && !std::is_same_v<Piece, char>) {
      text += std::to_string(piece);
    } else if constexpr (requires { piece.text(); }) {
      text += piece.text();
    } else {
      static_assert(!std::is_floating_point_v<Piece>, "choose a precision and format the number first");
      text += piece;
    }
  };
  (append(pieces), ...);
  return text;
}

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// A user's text made fit for a message: in quotes, cut short, with unprintable bytes escaped.
std::string quote(std::string_view text);

/// "unknown WHAT 'name'", then the nearest known name if one is close, and all the choices.
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known);

}  // namespace seedjudge
