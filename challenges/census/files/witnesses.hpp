#pragma once

#include "challenges/census/files/published_files.hpp"
#include "challenges/census/solution.hpp"
#include "common/context.hpp"

// Conversions between a solution and a plain list of coloured graphs.
namespace seedjudge::census {

/// The solution which claims that a witness file holds every colourable graph of the instance. Throws FormatError.
Solution solution_from_witnesses(const Instance& instance, const std::filesystem::path& file);

/// The coloured graphs that a solution holds.
std::vector<ColouredGraph> witnesses_shown(const Solution& solution);
/// Returns those and also the graphs that the solution only counts. Throws InputError if a witness file cannot hold
/// them.
WitnessFile witnesses_counted(const Solution& solution, const Context& context);

/// Throws that InputError before solving, if it can be predicted.
void check_witness_file_fits(const Instance& instance);

}  // namespace seedjudge::census
