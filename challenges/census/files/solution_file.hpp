#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "challenges/census/solution.hpp"
#include "common/context.hpp"

namespace seedjudge::census {

/// From text, or from a witness file, which then claims to hold every colourable graph of the instance.
Solution read_solution_file(const Instance& instance, const std::filesystem::path& file);

/// In the format that the name asks for. Only text keeps all of a solution. A witness file gets every colourable
/// labelled graph, so those that the solution only counts are found again.
void write_solution_file(const Solution& solution, const std::filesystem::path& file, const Context& context);

/// Throws, before any solving, what `write_solution_file` can be foreseen to.
void check_solution_name(const Instance& instance, const std::filesystem::path& file);

/// Hands over the solution's text in pieces. That text is also what its hash covers.
void print_solution(const Solution& solution, const std::function<void(std::string_view)>& write);

/// Throws FormatError.
Solution parse_solution(const Instance& instance, const std::filesystem::path& file);

}  // namespace seedjudge::census
