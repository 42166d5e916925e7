#include "runs/store/nonce_list.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::runs {

NonceList NonceList::parse(std::string_view text) {
  const auto refusal = [&](ErrorCode code, std::string_view cause) {
    return InputError{code, formatted("--nonces is {}{}", quote(text), cause)};
  };
  const auto commas = static_cast<std::size_t>(std::ranges::count(text, ','));
  if (commas >= max_nonce_ranges)
    throw refusal(ErrorCode::limit_exceeded, formatted(", past the limit of {} ranges", max_nonce_ranges));

  std::vector<std::pair<std::uint64_t, std::uint64_t>> given;
  for (const std::string& piece : pieces_of(text, ",")) {
    const std::size_t dots = piece.find("..");
    const auto first = parse_number<std::uint64_t>(trim(piece.substr(0, dots)));
    const auto last = dots == std::string::npos ? first : parse_number<std::uint64_t>(trim(piece.substr(dots + 2)));
    if (!first || !last || *last < *first) break;
    if (!given.empty() && piece.size() > 1 && piece[0] == '0' && dots != 1)
      throw refusal(ErrorCode::bad_value, "; commas separate nonces, so write numbers without them");
    given.emplace_back(*first, *last);
  }
  if (given.size() != commas + 1)
    throw refusal(ErrorCode::bad_value,
                  "; it must be FIRST..LAST with both included, as in 0..99, or a list such as 1,5,10..19");
  // A single number is refused, because it might be meant as a count.
  if (commas == 0 && text.find("..") == std::string_view::npos)
    throw refusal(ErrorCode::bad_value,
                  formatted("; write FIRST..LAST, as in {0}..{0} for that one nonce", trim(text)));

  std::ranges::sort(given);
  NonceList list;
  std::uint64_t size = 0;
  for (const auto& [first, last] : given) {
    if (last - first >= max_units - size)
      throw refusal(ErrorCode::limit_exceeded, formatted(", past the limit of {} nonces in a run", max_units));
    if (size > 0 && first <= list.at(size - 1))
      throw refusal(ErrorCode::duplicate, formatted(", which has nonce {} twice", first));
    if (size == 0 || first != list.at(size - 1) + 1) list.ranges_.push_back({first, 0, size});
    list.ranges_.back().count += last - first + 1;
    size = list.size();
  }
  return list;
}

std::uint64_t NonceList::at(std::uint64_t index) const {
  const Range& range = *std::prev(std::ranges::upper_bound(ranges_, index, {}, &Range::index));
  return range.first + (index - range.index);
}

std::optional<std::uint64_t> NonceList::index_of(std::uint64_t nonce) const {
  const auto after = std::ranges::upper_bound(ranges_, nonce, {}, &Range::first);
  if (after == ranges_.begin()) return std::nullopt;
  const Range& range = *std::prev(after);
  if (nonce - range.first >= range.count) return std::nullopt;
  return range.index + (nonce - range.first);
}

std::string NonceList::text() const {
  std::string text;
  for (const Range& range : ranges_) {
    text += formatted("{}{}", text.empty() ? "" : ",", range.first);
    if (range.count > 1 || !has_gaps()) text += formatted("..{}", range.first + (range.count - 1));
  }
  return text;
}

}  // namespace seedjudge::runs
