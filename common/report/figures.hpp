#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Numbers for people to read, the same in any locale.
namespace seedjudge::pages {

/// "288,140", "12.35" or "0.00123": the whole part in full, and decimals up to `digits` significant ones.
std::string figure(double value, int digits = 4);
/// The same with a plus sign if it is positive.
std::string signed_figure(double value, int digits = 4);
/// "850 µs", "12.3 ms" or "4.56 s".
std::string duration_figure(double seconds);
/// "4.2%" for 0.042.
std::string percent_figure(double share);
/// "1.25×".
std::string ratio_figure(double ratio);
/// `figure` with its usual digits, as a report's format.
std::string plain_figure(double value);
/// The text, or as many whole characters as fit in `bytes`, followed by "...".
std::string shortened(std::string_view text, std::size_t bytes);
/// "1 nonce" or "1,200 nonces".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace seedjudge::pages
