#include "common/report/figures.hpp"

#include <algorithm>
#include <cmath>

#include "common/text/format.hpp"

namespace seedjudge::pages {

std::string figure(double value, int digits) {
  if (value == 0) return "0";
  const double size = std::abs(value);
  const std::string_view sign = value < 0 ? "-" : "";
  if (!(size >= 1e-6 && size < 1e15)) return formatted("{:.{}g}", value, std::min(digits, 15));

  const int whole_digits = static_cast<int>(std::floor(std::log10(size))) + 1;
  std::string text = formatted("{:.{}f}", size, std::clamp(digits - whole_digits, 0, 20));
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  for (std::size_t at = std::min(text.find('.'), text.size()); at > 3; at -= 3) text.insert(at - 3, 1, ',');
  return formatted("{}{}", sign, text);
}

std::string signed_figure(double value, int digits) {
  return formatted("{}{}", value > 0 ? "+" : "", figure(value, digits));
}

std::string duration_figure(double seconds) {
  // From here on, three digits round up to the next unit.
  constexpr double nearly_one = 0.9995;
  if (seconds == 0 || seconds >= nearly_one) return figure(seconds, 3) + " s";
  return seconds * 1e3 >= nearly_one ? figure(seconds * 1e3, 3) + " ms" : figure(seconds * 1e6, 3) + " µs";
}

std::string percent_figure(double share) { return figure(100 * share, 3) + '%'; }

std::string ratio_figure(double ratio) { return figure(ratio, 3) + "×"; }

std::string plain_figure(double value) { return figure(value); }

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string{text};
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80) --bytes;
  return formatted("{}...", text.substr(0, bytes));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return formatted("{} {}{}", figure(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

}  // namespace seedjudge::pages
