#pragma once

#include <string>

// Numbers for people to read, the same in any locale.
namespace seedjudge::pages {

/// "288,140", "12.35" or "0.00123": the whole part in full, and decimals up to `digits` significant ones.
std::string figure(double value, int digits = 4);
/// The same with a plus sign if it is positive.
std::string signed_figure(double value, int digits = 4);
/// "850 µs", "12.3 ms" or "4.56 s".
std::string duration_figure(double seconds);

}  // namespace seedjudge::pages
