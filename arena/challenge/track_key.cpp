#include "arena/challenge/track_key.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/numbers.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::challenge_folder {
namespace {

std::optional<double> finite_number_in(std::string_view text) {
  const auto number = parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace

TrackKey::TrackKey(std::string name, std::string_view declaration) : spec_{.key = std::move(name), .help = "text"} {
  std::vector<std::string> items;
  for (const std::string& piece : pieces_of(declaration, ","))
    if (!trim(piece).empty()) items.emplace_back(trim(piece));
  if (items.empty()) throw InputError{ErrorCode::missing_value, formatted("{} has no default", quote(spec_.key))};
  spec_.fallback = items.front();
  if (!finite_number_in(spec_.fallback)) {
    if (items.size() == 1) return;
    std::ranges::transform(items, std::back_inserter(spec_.choices), lower_case);
    spec_.fallback = spec_.choices.front();
    spec_.help = "one of";
    return;
  }

  kind_ = spec_.fallback.find('.') == std::string::npos && parse_whole(spec_.fallback) ? Kind::whole : Kind::real;
  spec_.help = kind_ == Kind::whole ? "a whole number" : "a number";
  if (items.size() > 1) {
    const std::vector<std::string> words = pieces_of(lower_case(items[1]), " ");
    if (items.size() > 2 || words.size() != 4 || words[0] != "from" || words[2] != "to")
      throw InputError{ErrorCode::bad_syntax,
                       formatted("expected a number without commas and perhaps its range, as in '100, from 3 to 5000', "
                                 "but found {}",
                                 quote(declaration))};
    std::tie(least_, most_) = std::pair{number_in(words[1]), number_in(words[3])};
    spec_.help += formatted(" from {} to {}", words[1], words[3]);
  }
  spec_.fallback = canonical(spec_.fallback);
}

std::string_view TrackKey::kind() const { return std::array{"whole", "real", "text"}.at(static_cast<int>(kind_)); }

long double TrackKey::number_in(const std::string& value) const {
  if (const auto whole = parse_whole(value); whole && kind_ == Kind::whole) return static_cast<long double>(*whole);
  if (const auto real = finite_number_in(value); real && kind_ == Kind::real) return *real;
  throw InputError{ErrorCode::bad_number, formatted("{} is {}; it must be {}", spec_.key, quote(value), spec_.help)};
}

std::string TrackKey::canonical(const std::string& value) const {
  if (kind_ == Kind::text) return value;
  const long double number = number_in(value);
  if (number < std::max<long double>(least_, INT64_MIN) || number > std::min<long double>(most_, INT64_MAX))
    throw InputError{ErrorCode::out_of_range,
                     formatted("{} is {}, which is out of range; it must be {}", spec_.key, quote(value), spec_.help)};
  return kind_ == Kind::whole ? std::to_string(static_cast<std::int64_t>(number))
                              : shortest_text(static_cast<double>(number));
}

}  // namespace seedjudge::challenge_folder
