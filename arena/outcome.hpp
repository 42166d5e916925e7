#pragma once

#include <array>
#include <string_view>

namespace seedjudge {

/// How a solver's run ended. Whether its answer is right is for the verifier to say.
enum class Outcome {
  answered,
  crashed,  ///< By a signal, or with an exit status other than 0.
  timed_out,
  out_of_memory,
  too_many_processes,
  too_much_output,
  no_answer,
  garbled_answer,
};

/// Stable, for scripts and receipts.
inline constexpr std::array<std::string_view, 8> outcome_names{
    "answered",           "crashed",         "timed_out", "out_of_memory",
    "too_many_processes", "too_much_output", "no_answer", "garbled_answer"};

constexpr std::string_view name_of(Outcome outcome) { return outcome_names[static_cast<std::size_t>(outcome)]; }

}  // namespace seedjudge
