#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "challenges/census/solution.hpp"
#include "common/context.hpp"

namespace seedjudge::census {

/// Reads text or a witness file. A witness file is taken to claim that it holds every colourable graph of the instance.
Solution read_solution_file(const Instance& instance, const std::filesystem::path& file);

/// Writes the format that the name selects. Only text preserves the whole solution. A witness file gets every
/// colourable labelled graph, so those that the solution only counts are recomputed.
void write_solution_file(const Solution& solution, const std::filesystem::path& file, const Context& context);

/// Throws the errors of `write_solution_file` that can be predicted before solving.
void check_solution_name(const Instance& instance, const std::filesystem::path& file);

/// Passes the solution's text to `write` in pieces. The solution's hash covers this text.
void print_solution(const Solution& solution, const std::function<void(std::string_view)>& write);

/// Throws FormatError.
Solution parse_solution(const Instance& instance, const std::filesystem::path& file);

}  // namespace seedjudge::census
