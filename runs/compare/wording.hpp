#pragma once

#include "runs/compare/comparison.hpp"

// A comparison in words, the same for the terminal and the page.
namespace seedjudge {

/// Who is better, or that it is too early to say.
std::string verdict_sentence(const Comparison& comparison);
std::string pairing_sentence(const Comparison& comparison, const Pairing& pairing);

/// "CHALLENGE, ranked by quality, on 40 shared instances".
std::string scope_phrase(const Comparison& comparison);
/// "+1,200" or "1.5×". An infinite lead is named by who failed.
std::string lead_figure(const Comparison& comparison, double lead);
/// "+900 to +1,500".
std::string interval_figure(const Comparison& comparison, const statistics::IntervalEstimate& lead);

}  // namespace seedjudge
